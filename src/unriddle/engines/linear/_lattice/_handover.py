"""Give a program of `minimize` or `relax` to the general optimiser, if their own search is slow.

Their own goes first: it settles most programs before HiGHS could be loaded. Its head start is
counted in work and not in seconds, so that it ends at the same step on every machine.
"""

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import Outcome, Problem

_CELL_UPDATES = 4_000_000  # at most some tenths of a second


class Overdue(LimitError):
    """The head start is used up. As at any limit, a search leaves what it knows in `partial`."""


class HeadStart(Budget):
    """A caller's budget, which also raises Overdue after some pivots on a tableau of this size."""

    def __init__(self, budget: Budget, cells: int) -> None:
        super().__init__(None, budget.memory_limit)
        self._budget, self._pivots = budget, _CELL_UPDATES // max(1, cells)

    def check(self) -> None:
        self._budget.check()
        if self.work > self._pivots:
            raise Overdue("the head start is used up")


def decided(problem: Problem, budget: Budget) -> Outcome:
    """Settle the problem by any search. A LimitError holds the Outcome so far."""
    from unriddle.engines.linear._deciding import decide

    outcome = Outcome()
    try:
        decide(problem, outcome, budget)
    except LimitError as error:
        error.partial = outcome
        raise
    return outcome
