"""What a search is after, and so which bounds end a branch."""

from math import ceil, floor

from unriddle.engines.linear._lp._program import Program
from unriddle.engines.linear._mip._box import GRAIN
from unriddle.engines.linear._problem import Number, dot, within
from unriddle.engines.linear._proof import Fact


class Improvement:
    """Seeks a solution that is cheaper than the best so far."""

    exhaustive = False

    def __init__(self, program: Program) -> None:
        self.program = program
        self.best: list[Number] | None = None
        self.cost: Number = 0
        # A bound ends a branch if it passes `ceiling`, or if it equals it and `ties_end`.
        self.ceiling: Number | None = None
        self.ties_end = not program.has_whole_costs
        self.threshold: int | None = None  # the same, as the least bound in grains
        self.cutoff: Fact | None = None  # in a proof: the assumption that the ceiling holds

    def offer(self, values: list[Number]) -> None:
        """Keep these values, if they are a solution and the cheapest yet."""
        cost = dot(self.program.costs, values)
        if (self.best is None or cost < self.cost) and self._admits(values):
            self.best, self.cost = values, cost
            self._set_ceiling(cost if self.ties_end else cost - 1)

    def _set_ceiling(self, ceiling: Number) -> None:
        self.ceiling = ceiling
        self.threshold = ceil(ceiling * GRAIN) if self.ties_end else floor(ceiling * GRAIN) + 1

    def ends(self, bound: Number) -> bool:
        if self.ceiling is None:
            return False
        return bound >= self.ceiling if self.ties_end else bound > self.ceiling

    def _admits(self, values: list[Number]) -> bool:
        program = self.program
        return (
            all(map(within, values, program.lower, program.upper))
            and not any(v % 1 for v, whole in zip(values, program.integer, strict=True) if whole)
            and all(within(dot(row.terms, values), row.lower, row.upper) for row in program.rows)
        )


class Enumeration(Improvement):
    """Seeks every solution of the least cost, which is known. They gather in `found`."""

    exhaustive = True

    def __init__(self, program: Program, cost: Number) -> None:
        super().__init__(program)
        self.found: list[list[Number]] = []
        self.cost, self.ties_end = cost, False
        self._set_ceiling(cost)

    def offer(self, values: list[Number]) -> None:
        if dot(self.program.costs, values) == self.cost and self._admits(values):
            self.found.append(values)
