"""The solver: its strategies' portfolio, their incumbent, and the check of every answer."""
