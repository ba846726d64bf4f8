"""All numba code. Importing any module but `layout` and `background` loads numba, which the window
does off its own thread.

Arithmetic is strict and in a fixed order, so a run gives the same bits on every processor.
"""
