"""`slp`: the same engine without Qt, for marking homework and for scripts."""
