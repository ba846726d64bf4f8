"""One experiment run many times over, each time by another seed."""
