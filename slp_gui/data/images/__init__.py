"""Image sets: IDX folders, npz files and tables of pixels, and digits drawn by hand."""
