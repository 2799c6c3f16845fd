"""Memory (Advent of Code 2020, day 15): Van Eck's game, from any starting numbers."""

from unriddle._base.imports import lazy, lazy_exports
from unriddle._base.options import Option, whole_number
from unriddle.puzzles._contract import Puzzle

__all__ = ["game", "parse"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.memory import (
        _check,
        _draw,
        _explain,
        _explore,
        _generate,
        _hints,
        _shrink,
        _solve,
    )
    from unriddle.puzzles.memory._parse import parse
    from unriddle.puzzles.memory._plain import game
else:
    __getattr__ = lazy_exports(__name__, parse="_parse", game="_plain")

PUZZLE: "Puzzle[_solve.MemoryAnswer, list[int]]" = Puzzle(
    name="memory",
    day=(2020, 15),
    origin="Advent of Code 2020, day 15",
    first_record=r"""(?i:[a-z ]*input( is:?| was:?|:) *["`]?)?\[? *\d+\s*,[-\w.,\s]*[]"`]?\.?""",
    solver=lazy(lambda: _solve),
    generator=lazy(lambda: _generate),
    explainer=lazy(lambda: _explain),
    drawer=lazy(lambda: _draw),
    hinter=lazy(lambda: _hints),
    explorer=lazy(lambda: _explore),
    examiner=lazy(lambda: _check),
    shrinker=lazy(lambda: _shrink),
    one_line=True,
    options=(
        Option(
            "turns",
            "--turn",
            "N",
            whole_number(1),
            "give the number said on turn N in place of the two parts; may be repeated",
            repeatable=True,
        ),
    ),
)
