"""The library's functions. They know no puzzle by name."""
