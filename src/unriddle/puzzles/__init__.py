"""The puzzles, a folder each. docs/explanation/architecture.md describes their common shape."""

__all__ = ["NAMES"]

NAMES = (  # in the order of help texts; it decides nothing else
    "factory",
    "octopus",
    "marbles",
    "bricks",
    "memory",
)
