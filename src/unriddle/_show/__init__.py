"""Pages of text, figures, and the shell of a web page."""
