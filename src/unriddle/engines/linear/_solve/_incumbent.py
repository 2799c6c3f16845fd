"""The best solution and the best bound, which are all that strategies share."""

from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._solve._check import Checker, WrongAnswer, as_vector


class Incumbent:
    """Costs are to be made least. `bound` is never above `cost`."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self.best: tuple[Number, list[Number]] | tuple[None, None] = None, None
        self.bound: Number | None = None
        self.is_settled = False

    def offer(self, values: list[Number]) -> None:
        """Keep a search's solution if it is the cheapest yet. The search may have pruned by it."""
        point = as_vector(values)
        if self.best[0] is None or self._checker.cost(point) < self.best[0]:
            self.best = self._checker.require_solution(point), values
            self.raise_bound(self.bound)

    def guess(self, values: list[Number]) -> None:
        """Offer these values, if they are a solution."""
        if self._checker.admits(as_vector(values)):
            self.offer(values)

    def raise_bound(self, bound: Number | None) -> None:
        """Take it that no solution better than the best costs less than this."""
        if bounds := [each for each in (bound, self.bound) if each is not None]:
            self.bound = max(bounds) if self.best[0] is None else min(max(bounds), self.best[0])

    def require_best(self, values: list[Number] | None) -> None:
        """Check a search's word that these values are optimal, or for None that nothing is."""
        if (values and self._checker.require_solution(as_vector(values))) != (
            self.best[1] and self.best[0]
        ):
            raise WrongAnswer("two of its searches disagree")

    def settle(self) -> None:
        """Take it that no solution is better than the best."""
        self.bound, self.is_settled = self.best[0], True

    def is_within(self, gap: Number) -> bool:
        cost = self.best[0]
        return cost is not None and self.bound is not None and cost - self.bound <= gap
