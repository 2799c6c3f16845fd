"""Octopus (Advent of Code 2021, day 11): a grid of flashing cells, and its cycles."""

from unriddle._base.imports import lazy, lazy_exports
from unriddle.puzzles._contract import Puzzle
from unriddle.puzzles.octopus._options import RULE_OPTIONS, STEPS

__all__ = ["Grid", "parse"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.octopus import (
        _check,
        _draw,
        _explain,
        _explore,
        _generate,
        _hints,
        _shrink,
        _solve,
    )
    from unriddle.puzzles.octopus._grid import Grid, parse
else:
    __getattr__ = lazy_exports(__name__, Grid="_grid", parse="_grid")

PUZZLE: "Puzzle[_solve.OctopusAnswer, list[str]]" = Puzzle(
    name="octopus",
    day=(2021, 11),
    origin="Advent of Code 2021, day 11",
    # Digits; a list of quoted rows; or ten cells with spaces, perhaps as NumPy writes them.
    first_record=r"""[0-9]+|\[["'][0-9]{6,}["'][^~]*|([0-9](\.0+(e\+00)?)?([ \t]+|$)){10}""",
    own_format=bytes.isdigit,
    solver=lazy(lambda: _solve),
    generator=lazy(lambda: _generate),
    explainer=lazy(lambda: _explain),
    drawer=lazy(lambda: _draw),
    hinter=lazy(lambda: _hints),
    explorer=lazy(lambda: _explore),
    examiner=lazy(lambda: _check),
    shrinker=lazy(lambda: _shrink),
    options=(STEPS, *RULE_OPTIONS),
)
