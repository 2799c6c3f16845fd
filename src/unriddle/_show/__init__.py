"""Pages of text, and figures."""
