"""A model as source code that needs no library. Users' names are only ever string literals."""
