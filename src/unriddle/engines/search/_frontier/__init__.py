"""Searches that expand many states at once, as NumPy arrays. Only these modules import NumPy."""
