"""Bricks (Advent of Code 2023, day 22): falling bricks, and what holds them up."""

from unriddle._base.imports import lazy, lazy_exports
from unriddle.puzzles._contract import Puzzle

__all__ = ["Brick", "Pile", "parse", "settle"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.bricks import (
        _check,
        _draw,
        _explain,
        _explore,
        _generate,
        _hints,
        _shrink,
        _solve,
    )
    from unriddle.puzzles.bricks._parse import Brick, parse
    from unriddle.puzzles.bricks._pile import Pile, settle
else:
    __getattr__ = lazy_exports(
        __name__, Brick="_parse", parse="_parse", Pile="_pile", settle="_pile"
    )

PUZZLE: "Puzzle[_solve.BricksAnswer, list[_shrink.Box]]" = Puzzle(
    name="bricks",
    day=(2023, 22),
    origin="Advent of Code 2023, day 22",
    first_record=r"([A-Za-z]\w*: ?)?[(\[]?-?\d[^~]*~.*",
    own_format=lambda line: line[:1].isdigit() and line.translate(None, b"0123456789") == b",,~,,",
    solver=lazy(lambda: _solve),
    generator=lazy(lambda: _generate),
    explainer=lazy(lambda: _explain),
    drawer=lazy(lambda: _draw),
    hinter=lazy(lambda: _hints),
    explorer=lazy(lambda: _explore),
    examiner=lazy(lambda: _check),
    shrinker=lazy(lambda: _shrink),
)
