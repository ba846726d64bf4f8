"""Where samples come from and go to: generators, tables and image sets."""
