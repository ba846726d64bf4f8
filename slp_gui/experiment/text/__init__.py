"""Runs in words and tables, the same in the window and on the command line."""
