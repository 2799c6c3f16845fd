"""Octopus (Advent of Code 2021, day 11): a grid of flashing cells, and its cycles."""

from typing import TYPE_CHECKING

from unriddle._base.imports import lazy_exports
from unriddle.puzzles._contract import Puzzle
from unriddle.puzzles.octopus._options import RULE_OPTIONS, STEPS

__all__ = ["Grid", "parse"]

PUZZLE = Puzzle(
    name="octopus",
    day=(2021, 11),
    origin="Advent of Code 2021, day 11",
    spelling=r"[0-9]+",
    options=(STEPS, *RULE_OPTIONS),
)

if TYPE_CHECKING:
    from unriddle.puzzles.octopus._grid import Grid, parse
else:
    __getattr__ = lazy_exports(__name__, Grid="_grid", parse="_grid")
