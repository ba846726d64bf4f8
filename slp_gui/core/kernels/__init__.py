"""All numba code. Importing any of it loads numba, so the window does that off its own thread.

Arithmetic is strict and in a fixed order, so a run gives the same bits on every processor.
"""
