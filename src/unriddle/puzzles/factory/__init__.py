"""Factory (Advent of Code 2025, day 10): the fewest button presses that configure each machine."""

from unriddle._base.imports import lazy, lazy_exports
from unriddle._base.options import Option, one_of
from unriddle.puzzles._contract import Puzzle

__all__ = ["Machine", "parse"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.factory import (
        _answer,
        _check,
        _draw,
        _explain,
        _explore,
        _generate,
        _hints,
        _shrink,
        _solve,
    )
    from unriddle.puzzles.factory._parse import Machine, parse
else:
    __getattr__ = lazy_exports(__name__, Machine="_parse", parse="_parse")

PUZZLE: "Puzzle[_answer.FactoryAnswer, list[Machine]]" = Puzzle(
    name="factory",
    day=(2025, 10),
    origin="Advent of Code 2025, day 10",
    first_record=r"\[[.#]+\].*|\([\d, ]*\)\s*[({][^~]*|(?i:buttons|lights):[^~]*",
    own_format=lambda line: line[:2] in (b"[.", b"[#") and line[1:].lstrip(b".#")[:1] == b"]",
    solver=lazy(lambda: _solve),
    generator=lazy(lambda: _generate),
    explainer=lazy(lambda: _explain),
    drawer=lazy(lambda: _draw),
    hinter=lazy(lambda: _hints),
    explorer=lazy(lambda: _explore),
    examiner=lazy(lambda: _check),
    shrinker=lazy(lambda: _shrink),
    comparer=lazy(lambda: _explain),
    options=(
        Option(
            "method",
            "--method",
            "M",
            one_of("auto", "dp", "rref", "halving", "lattice", "milp"),
            "factory: solve part 2 by auto (the default), dp, rref, halving, lattice or milp",
        ),
    ),
)
