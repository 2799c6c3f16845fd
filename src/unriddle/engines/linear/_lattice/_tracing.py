"""The search of `least_natural`, with a record of its steps, for those who explain it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _region
from unriddle.engines.linear._lattice._points import Lattice, Vector, integer_points
from unriddle.engines.linear._lattice._reduction import fitted
from unriddle.engines.linear._lattice._search import _plain_relaxation, _Search


class Round(NamedTuple):
    """One question: does any solution cost at most `limit`?"""

    limit: int
    movable: list[int]  # the non-basic variables that are cheap enough to leave zero
    best: int | None  # the least cost known afterwards
    bound: int  # and the cost that is then proved necessary


class Trace(_Search):
    """Solves the relaxation, or raises Infeasible; `finish` then searches. Costs are positive."""

    def __init__(
        self,
        costs: Sequence[int],
        rows: Sequence[Sequence[int]],
        targets: Sequence[int],
        budget: Budget,
    ) -> None:
        tableau = _region.compiled_relaxation(costs, rows, targets, budget)
        tableau = tableau or _plain_relaxation(costs, rows, targets, budget)
        super().__init__(costs, rows, tableau)
        self.rounds: list[Round] = []
        self.relaxed = [Fraction(0)] * len(costs)
        for variable, row, scale in zip(tableau.basic, tableau.rows, tableau.scales, strict=True):
            if variable >= 0:
                self.relaxed[variable] = Fraction(row[0], scale)
        self.reduced_costs = {
            variable: Fraction(-price, tableau.scales[0])
            for variable, price in zip(tableau.nonbasic[1:], tableau.rows[0][1:], strict=True)
        }

    def lattices(self, limit: int) -> tuple[Lattice, Lattice] | None:
        """Return a round's integer solutions over the variables: as first found, and as reduced."""
        columns = self._affordable(limit)
        found = integer_points(self._tableau, columns)
        if found is None:
            return None
        found.origin[0] += limit
        shape = _region.shape(found, self._budget) if found.basis else None
        reduced = fitted(found, shape, self._budget) if shape else found
        variables = self._tableau.basic + [self._tableau.nonbasic[column] for column in columns]

        def spelled(point: Vector) -> Vector:
            values = dict(zip(variables, point, strict=True))
            return [values.get(variable, 0) for variable in range(len(self._costs))]

        def over_variables(lattice: Lattice) -> Lattice:
            return Lattice(spelled(lattice.origin), list(map(spelled, lattice.basis)))

        return over_variables(found), over_variables(reduced)

    def _settle(self, limit: int) -> None:
        super()._settle(limit)
        movable = sorted(self._tableau.nonbasic[column] for column in self._affordable(limit))
        self.rounds.append(Round(limit, movable, self.best.cost if self.best else None, self.bound))
