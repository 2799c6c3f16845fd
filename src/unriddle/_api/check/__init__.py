"""Find an input on which someone's program is wrong, and make it as small as it can be."""
