"""The ways in: `Model`, the adapters to other tools, and the functions on dense rows."""
