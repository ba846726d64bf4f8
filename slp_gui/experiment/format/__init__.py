"""The .slp file: a zip of one JSON document and raw arrays. docs/file-format.md describes it."""
