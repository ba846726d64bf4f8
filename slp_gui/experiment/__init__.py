"""Data and settings together: the built-in experiments and the saved format."""
