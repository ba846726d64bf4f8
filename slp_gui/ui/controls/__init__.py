"""The control dock."""
