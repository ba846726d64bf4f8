"""The menu bar, with a file for each menu."""
