"""The pages beside the canvas, all about the run and the moment on show."""
