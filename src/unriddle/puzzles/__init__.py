"""The puzzles, a folder each. docs/architecture.md describes their common shape."""

__all__ = ["NAMES"]

NAMES = (
    "factory",
    "octopus",
    "marbles",
    "bricks",
    "memory",
)
