"""Marbles (ICPC, "Marbles in Three Baskets"): equalise the baskets in the fewest doublings."""

from unriddle._base.imports import lazy, lazy_exports
from unriddle._base.options import Option, one_of
from unriddle.puzzles._contract import Puzzle

__all__ = ["Case", "judge", "lower_bound", "successors", "why_impossible"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.marbles import (
        _check,
        _draw,
        _explain,
        _explore,
        _generate,
        _hints,
        _judge,
        _shrink,
        _solve,
    )
    from unriddle.puzzles.marbles._judge import judge
    from unriddle.puzzles.marbles._plain import lower_bound, successors, why_impossible
    from unriddle.puzzles.marbles._solve import Case
else:
    __getattr__ = lazy_exports(
        __name__,
        Case="_solve",
        judge="_judge",
        lower_bound="_plain",
        successors="_plain",
        why_impossible="_plain",
    )

PUZZLE: "Puzzle[_solve.MarblesAnswer, list[tuple[int, ...]]]" = Puzzle(
    name="marbles",
    day=None,
    origin="ICPC, Marbles in Three Baskets",
    first_record=r"[0-9]+\s+[0-9]+\s+[0-9]+",
    solver=lazy(lambda: _solve),
    generator=lazy(lambda: _generate),
    explainer=lazy(lambda: _explain),
    drawer=lazy(lambda: _draw),
    hinter=lazy(lambda: _hints),
    explorer=lazy(lambda: _explore),
    examiner=lazy(lambda: _check),
    shrinker=lazy(lambda: _shrink),
    comparer=lazy(lambda: _explain),
    judge=lazy(lambda: _judge),
    options=(
        Option(
            "method",
            "--method",
            "M",
            one_of("astar", "bfs"),
            "marbles: astar (default), or bfs for plain breadth-first search",
        ),
    ),
)
