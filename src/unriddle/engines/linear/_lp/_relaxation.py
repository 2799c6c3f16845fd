"""The floating-point LP that steers a tree: our dense tableau if it is small, and else HiGHS."""

from math import inf
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lp._floats import Doubles, Floats
from unriddle.engines.linear._lp._highs import FAILED, Highs
from unriddle.engines.linear._lp._simplex import Start

if TYPE_CHECKING:
    from unriddle.engines.linear._lp import _tableau_kernel
else:
    _tableau_kernel = kernels.load("unriddle.engines.linear._lp._tableau_kernel")

_MOST_DENSE_CELLS = 3_000_000
SMALL = 4_000  # rows times columns, up to which HiGHS takes longer to import than we to solve
_TINY = 100  # and up to which an exact LP is as quick as a call to HiGHS


class Relaxation:
    """After `solve`, `last` is the solver that holds the result."""

    def __init__(self, floats: Floats, start: Start, budget: Budget) -> None:
        self._floats, self._budget = floats, budget
        self._highs: Highs | None = None
        self._dense = None
        unfixed = sum(map(float.__ne__, floats.lower, floats.upper))
        self.last: Highs | _tableau_kernel.Tableau
        if _tableau_kernel and unfixed * floats.height <= _MOST_DENSE_CELLS:
            self.last = self._dense = _tableau_kernel.Tableau(floats, budget.check, True)
        else:
            self.last = self._highs = Highs(floats, budget)
        self._leaning = True
        if start.places:
            self.last.restart(start.places)

    def solve(self, lower: Doubles, upper: Doubles, cutoff: float) -> int:
        if self._dense:
            self.last = self._dense
            status = self._dense.solve(lower, upper, cutoff)
            if status != FAILED or self._floats.width * self._floats.height <= _TINY:
                return status
        self.last = self._highs = self._highs or Highs(self._floats, self._budget)
        status = self._highs.solve(lower, upper, cutoff)
        if self._dense and (places := self.start().places):
            if self._leaning:  # which may be what made it unbounded
                self._dense = _tableau_kernel.Tableau(self._floats, self._budget.check, False)
                self._leaning = False
            self._dense.restart(places)
        return status

    def start(self) -> Start:
        return Start(*self.last.basis())

    def polished_start(self, lower: Doubles, upper: Doubles) -> Start:
        """Return a basis for these bounds and the true costs, which the tableau's are not."""
        highs = self._polish(lower, upper)
        return highs.basis() if highs else self.start()

    def _polish(self, lower: Doubles, upper: Doubles) -> Highs | None:
        if self._floats.width * self._floats.height <= SMALL:
            return None
        self._highs = self._highs or Highs(self._floats, self._budget)
        if self.last is not self._highs:
            self._highs.restart(self.start().places)
        return None if self._highs.solve(lower, upper, inf) == FAILED else self._highs

    def true_cost(self, lower: Doubles, upper: Doubles) -> float:
        """Return the last cost without the tableau's perturbation, or infinity if it is unknown."""
        highs = self._polish(lower, upper) if self.last is self._dense else None
        return highs.cost if highs else inf
