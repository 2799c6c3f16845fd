"""The least cost . x with rows . x = targets, over natural numbers x.

The linear relaxation gives a lower bound. The search then asks, for a growing cost limit, whether
any solution is that cheap. Each question is about a small region round the relaxation's optimum:

1. A variable whose reduced cost alone would pass the limit stays at zero.
2. The integer solutions in the other variables form a lattice.
3. Its basis is reduced to fit the region, and branch and bound runs over its coordinates.
4. If that takes long, the region is cut into layers, and each gets a basis of its own.

So the work grows with the number of variables, but only slowly with the size of the numbers.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isqrt, prod
from operator import mul

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _region
from unriddle.engines.linear._lattice._points import (
    Lattice,
    Vector,
    integer_points,
    no_solution,
    solve_equations,
)
from unriddle.engines.linear._lattice._reduction import fitted, shortened
from unriddle.engines.linear._lattice._simplex import Tableau
from unriddle.engines.linear._results import Partial, Solution, Unbounded

_FEW_COLUMNS = 12
_GUESSES = 12
_PATIENCE = 4  # for each dimension of a thorough search
_LONG_DETERMINANT = 2**40  # from here an unreduced basis may overflow the kernel


def least_natural(
    costs: Sequence[int], rows: Sequence[Sequence[int]], targets: Sequence[int], budget: Budget
) -> Solution:
    """Return the least solution, or raise Infeasible, Unbounded, or LimitError with a Partial."""
    search = None
    try:
        tableau = _region.compiled_relaxation(costs, rows, targets, budget)
        search = _Search(costs, rows, tableau or _plain_relaxation(costs, rows, targets, budget))
        return search.finish()
    except LimitError as error:
        error.partial = Partial(search.best, search.bound) if search else Partial(None, None)
        raise


def _plain_relaxation(
    costs: Sequence[int], rows: Sequence[Sequence[int]], targets: Sequence[int], budget: Budget
) -> Tableau:
    tableau = solve_equations(costs, rows, targets, budget)
    if not tableau.restore():
        raise no_solution(tableau)
    if not tableau.maximise():
        # With rational data, one integer solution and a falling ray make endless ones.
        least_natural([0] * len(costs), rows, targets, budget)
        raise Unbounded("the cost has no lower bound")
    return tableau


class _Search:
    def __init__(
        self, costs: Sequence[int], rows: Sequence[Sequence[int]], tableau: Tableau
    ) -> None:
        self._costs, self._rows, self._tableau = costs, rows, tableau
        self._budget = tableau.budget
        self._relaxed = -(tableau.rows[0][0] // tableau.scales[0])  # its optimum, rounded up
        self._guessed = False
        self.bound = self._relaxed
        self.best: Solution | None = None

    def finish(self) -> Solution:
        tableau = self._tableau
        if all(
            row[0] % scale == 0 for row, scale in zip(tableau.rows, tableau.scales, strict=True)
        ):
            return Solution(tuple(tableau.values(len(self._costs), 1)), self.bound)
        fenced = min(self._costs) <= 0 and self._fence_free_rays()
        ceiling, rounds, stride = None, 0, 0
        while not self.best or self.bound < self.best.cost:
            limit = self.bound + stride
            if self.best:
                limit = min(limit, (self.bound + self.best.cost - 1) // 2)
            work = self._budget.work
            self._settle(limit)
            rounds += 1
            # With no costs, a higher limit would only repeat the search.
            if (rounds == 3 or not any(self._costs)) and not self.best:
                ceiling = self._ceiling()
            if ceiling is not None and self.bound > ceiling and not self.best:
                raise no_solution(tableau)
            # Overshooting is dear in a hard search, and creeping is dear with long numbers.
            gap = limit - self._relaxed + 1
            easy = self._budget.work - work < 100 * len(self._costs)
            stride = gap << max(0, rounds - 6) ** 2 if easy else gap // 4
        if fenced:
            with suppress(LimitError):  # the answer is proved already
                self._come_closer()
        return self.best

    def _proximity(self) -> int:
        """Return a distance from the relaxation's optimum within which some least solution lies.

        It is the variables times the greatest minor (Cook, Gerards, Schrijver and Tardos), which
        Hadamard's inequality bounds.
        """
        lengths = (isqrt(sum(map(mul, row, row))) + 1 for row in self._rows)
        return len(self._costs) * prod(lengths)

    def _fence_free_rays(self) -> bool:
        """If solutions can go on for ever at no cost, bound the sum of the non-basic variables."""
        tableau, face = self._tableau, self._tableau.copy()
        for column in range(len(face.nonbasic) - 1, 0, -1):
            if face.rows[0][column]:
                face.drop_column(column)
        face.rows[0] = [0] + [face.scales[0]] * (len(face.nonbasic) - 1)
        if face.maximise():
            return False
        columns = len(tableau.nonbasic) - 1
        tableau.rows.append([columns * self._proximity()] + [-1] * columns)
        tableau.scales.append(1)
        tableau.basic.append(len(self._costs))
        return True

    def _come_closer(self) -> None:
        """A least solution may lie needlessly far along a free ray, so try nearer fences."""
        far, reach = self.best, 4
        while far and self.best is far and reach < max(far.x):
            self._tableau.rows[-1][0] = reach
            self._explore(far.cost, self._affordable(far.cost), thorough=False)
            reach *= reach

    def _ceiling(self) -> int:
        """Return a cost that the least solution, if there is one, does not pass."""
        dearest = self._tableau.copy()
        if (error := no_solution(dearest)).kind == "integer":
            raise error
        dearest.rows[0] = [-entry for entry in dearest.rows[0]]
        if dearest.maximise():
            return dearest.rows[0][0] // dearest.scales[0]
        return self._relaxed + sum(map(abs, self._costs)) * self._proximity()

    def _affordable(self, limit: int) -> list[int]:
        """Return the columns that can leave zero within the cost limit, cheapest first."""
        prices = self._tableau.rows[0]
        slack = prices[0] + limit * self._tableau.scales[0]
        columns = (column for column in range(1, len(prices)) if slack + prices[column] >= 0)
        return sorted(columns, key=prices.__getitem__, reverse=True)

    def _settle(self, limit: int) -> None:
        """Find a solution that costs at most `limit`, or raise the bound past it."""
        columns = self._affordable(limit)
        count = _FEW_COLUMNS
        while 2 * count <= len(columns):  # among many columns, a few are usually enough
            self._explore(limit, columns[:count], thorough=False)
            if self.best and self.best.cost <= limit:
                return
            count += count // 2
        if self._explore(limit, columns, thorough=True):
            self.bound = min(limit + 1, self.best.cost) if self.best else limit + 1

    def _guess(self, limit: int) -> None:
        """Before a long search, look in wider regions for a solution to show if time runs out."""
        self._guessed = True
        for _ in range(_GUESSES):
            if self.best and self.best.cost <= limit + 1:
                return
            wider = (limit + self.best.cost) // 2 if self.best else 2 * limit - self._relaxed + 1
            self._explore(wider, self._affordable(wider)[: 3 * _FEW_COLUMNS], thorough=False)
            if not self.best or self.best.cost > wider:
                limit = wider

    def _explore(self, limit: int, columns: list[int], *, thorough: bool) -> bool:
        """Search the solutions in these columns up to a cost. True if none better is left."""
        whole = integer_points(self._tableau, columns)
        if whole is None:
            return True
        whole.origin[0] += limit  # from minus the cost to the slack under the limit
        if columns and self._tableau.determinant > _LONG_DETERMINANT:
            whole = shortened(whole, self._budget)
        stack: list[Iterator[Lattice]] = [iter([whole])]
        while stack:
            lattice = next(stack[-1], None)
            if lattice is None:
                stack.pop()
                continue
            patience = _PATIENCE * len(lattice.basis) if thorough else _PATIENCE
            lattice, point, complete = _attempt(lattice, limit - self.bound, patience, self._budget)
            if point:
                self._keep(point, columns)
                return complete and len(stack) == 1
            if not complete:
                if not thorough:
                    return False
                if not self._guessed:
                    self._guess(limit)
                stack.append(_layers(lattice, self._budget))
        return True

    def _keep(self, point: Vector, columns: list[int]) -> None:
        variables = self._tableau.basic + [self._tableau.nonbasic[column] for column in columns]
        values = dict(zip(variables, point, strict=True))
        x = tuple(values.get(variable, 0) for variable in range(len(self._costs)))
        cost = sum(map(mul, self._costs, x))
        if not self.best or cost <= self.best.cost:
            self.best = Solution(x, cost)


def _attempt(
    lattice: Lattice, enough: int, patience: int, budget: Budget
) -> tuple[Lattice, Vector | None, bool]:
    """Search briefly. Return the fitted lattice, the best point seen, and whether that is final."""
    point, complete = None, True
    if lattice.basis:
        shape = _region.shape(lattice, budget)
        if not shape:
            return lattice, None, True
        lattice = fitted(lattice, shape, budget)
        coordinates, complete = _region.branch(lattice, enough, patience, budget)
        point = lattice.point(coordinates) if coordinates else None
    if not point and min(lattice.origin) >= 0:  # in a wide region, the point nearest the centre
        point = lattice.origin
    return lattice, point, complete


def _layers(lattice: Lattice, budget: Budget) -> Iterator[Lattice]:
    if tableau := _region.relaxed(lattice, budget):
        for value, _ in _region.layers(tableau, lambda: 0):
            yield lattice.layer(value)
