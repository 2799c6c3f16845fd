"""Choose the route for a pile, and word the answer.

The quick kernel takes a clean file of up to 128 kB, with x and y from 0 to 9 and z under 1,000. The
general kernel takes coordinates of up to 18 digits. It finds what is under a brick with a height
map if the floor is small, with a grid of buckets if the bricks are spread evenly, and otherwise
with a k-d tree of the distinct footprints. The plain version takes anything.
"""

from unriddle._base.answer import PartsAnswer
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle._native import kernels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.bricks import _quick_kernel
    from unriddle.puzzles.bricks._pile import Pile, SettledBrick
else:
    _quick_kernel = kernels.load("unriddle.puzzles.bricks._quick_kernel")

_SMALL = 2**17  # bytes; the quick kernel takes no larger file


class BricksAnswer(PartsAnswer):
    puzzle = "bricks"
    _counts = ("bricks that are safe to remove", "other bricks that fall, summed over removals")
    _keys = (*PartsAnswer._keys, "bricks")

    def __init__(self, text: Text, budget: Budget) -> None:
        self._text, self._budget = text, budget
        self._pile: Pile | None = None

    @property
    def bricks(self) -> "Pile | list[SettledBrick]":
        """The settled bricks in input order; none if a limit stopped the work."""
        from unriddle.puzzles.bricks._pile import Fall

        if self._pile is None and not self._verdicts:
            budget = self._budget.renewed()
            self._pile = Fall(self._text.within(budget), budget).pile()
        return self._pile or []


def solve(text: Text, budget: Budget, part: int | None = None) -> BricksAnswer:
    answer = BricksAnswer(text, budget)
    totals = None
    if _quick_kernel:
        data = text.as_bytes()
        totals = _quick_kernel.solve(data)
        if not totals and len(data) < _SMALL:
            import unriddle.puzzles.bricks._parse as reader

            totals = _quick_kernel.solve(reader.body(text).as_bytes())
    totals = totals or _any_pile(answer, text, budget, part)
    if part != 2:
        answer.part1 = totals[0]
    if part != 1:
        answer.part2 = totals[1]
    return answer


def _any_pile(
    answer: BricksAnswer, text: Text, budget: Budget, part: int | None
) -> tuple[int, int]:
    from unriddle.puzzles.bricks._pile import Fall

    try:
        return Fall(text, budget).totals()
    except LimitError as error:
        answer._stopped_by(error, part)
        raise
