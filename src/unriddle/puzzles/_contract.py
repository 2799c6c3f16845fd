"""What a puzzle's folder declares about itself."""

from types import ModuleType
from typing import NamedTuple

from unriddle._base.imports import import_module
from unriddle._base.options import Option


class Puzzle(NamedTuple):
    name: str
    day: tuple[int, int] | None  # its year and day in Advent of Code
    origin: str
    spelling: str  # a regular expression for its first record, as the puzzle itself spells it
    options: tuple[Option, ...] = ()
    one_line: bool = False  # recognised only if that record is the whole input

    def module(self, role: str) -> ModuleType:
        """Import one module of the folder: "solve", "explain", "draw", "generate"..."""
        return import_module(f"unriddle.puzzles.{self.name}._{role}")
