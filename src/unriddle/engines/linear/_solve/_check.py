"""The one exit: check an answer against the problem as given, by code that no search shares.

A linear program's answer is checked in full, so for it nothing else need be trusted. Of an integer
program's, this checks the solution or the ray. That none is better is what a certificate shows.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import compress
from operator import mul

from unriddle.engines.linear._problem import (
    Column,
    Number,
    Problem,
    Row,
    Terms,
    Vector,
    changed,
    cleared,
)


class WrongAnswer(RuntimeError):
    def __init__(self, what: str) -> None:
        super().__init__(f"the optimiser is at fault, so no answer is given: {what}")


class Checker:
    """Rows are held times the `multiple` that makes them whole, since fractions are slow to add."""

    def __init__(self, problem: Problem, earlier: "Checker | None" = None) -> None:
        """The problem must not change afterwards."""
        self._problem, old = problem, earlier._problem if earlier else Problem()
        self._rows: list[tuple[Row, dict[int, int], int]] = (
            earlier._rows[: len(problem.rows)] if earlier else []
        )
        for at in changed(problem.rows, old.rows):
            self._rows[at : at + 1] = [(problem.rows[at], *cleared(problem.rows[at].terms))]
        # The last solution that passed is one still, if only the objective is new.
        is_alike = earlier and all(
            getattr(problem, part) == getattr(old, part)
            for part in ("columns", "rows", "conditions")
        )
        self._solution: Vector | None = earlier._solution if earlier and is_alike else None
        self._conditions = problem.conditions
        self._columns, sign = problem.columns, -1 if problem.maximize else 1
        self._costs, self._cost_multiple = cleared(
            {at: sign * x for at, x in problem.costs.items()}
        )

    def cost(self, point: Vector) -> Number:
        """Return the objective less its constant, and negated if it is to be made greatest."""
        values = point.numerators
        total = sum(cost * values[at] for at, cost in self._costs.items() if at in values)
        return Fraction(total, point.denominator * self._cost_multiple)

    def admits(self, point: Vector) -> bool:
        """Tell whether it is a solution or, with a denominator of 0, a direction without end."""
        values, scale = [0] * len(self._columns), point.denominator
        for at, value in point.numerators.items():
            values[at] = value
        columns, conditions = self._columns, self._conditions
        if conditions:  # which ways they are met depends on where a direction starts
            assert scale, "check a direction against `Problem.decided`"
            zeros = {at for at in conditions.semicontinuous if not values[at]}
            columns = [Column("") if at in zeros else each for at, each in enumerate(columns)]
        for value, (_, lower, upper, integer) in zip(values, columns, strict=True):
            if not value and not lower and (upper is None or upper >= 0):
                continue
            if not _within(value, scale, lower, upper) or (integer and value % (scale or 1)):
                return False
        for (name, _, lower, upper), terms, multiple in self._rows:
            total = sum(map(mul, terms.values(), map(values.__getitem__, terms)))
            if (total or lower or upper) and not _within(total, scale * multiple, lower, upper):
                switch = conditions.switches.get(name)
                if not switch or values[switch.column] == switch.value * scale:
                    return False
        for _, size, members in conditions.sets:
            places = [place for place, at in enumerate(members) if values[at]]
            if places and places[-1] - places[0] >= size:
                return False
        return True

    def bound(self, duals: Vector, *, costed: bool = True) -> tuple[Number | None, Vector]:
        """Return the least cost that weights on the rows prove, and the reduced costs.

        The rows, each times its weight, are taken from the costs. A positive weight takes the lower
        side. What is left of each cost is charged to one of that column's bounds.
        """
        shares = {
            at: y if (times := self._rows[at][2]) == 1 else Fraction(y, times)
            for at, y in duals.numerators.items()
        }
        weights, multiple = cleared(shares)
        scale = duals.denominator * multiple * self._cost_multiple
        rests = [0] * len(self._columns)
        for at, cost in self._costs.items() if costed else ():
            rests[at] = cost * duals.denominator * multiple
        sides = []
        for at, weight in weights.items():
            (_, _, lower, upper), terms, times = self._rows[at]
            weight *= self._cost_multiple
            sides.append((weight * times, lower if weight > 0 else upper))
            for column, entry in terms.items():
                rests[column] -= weight * entry
        left = dict(compress(enumerate(rests), rests))
        for at, rest in left.items():
            sides.append((rest, self._columns[at].lower if rest > 0 else self._columns[at].upper))
        total = _total(sides)
        return None if total is None else Fraction(total, scale), Vector(left, scale)

    def require_solution(self, point: Vector) -> Number:
        """Return its cost."""
        if point != self._solution and (point.denominator <= 0 or not self.admits(point)):
            raise WrongAnswer("its solution breaks a row, a bound or an integrality")
        self._solution = Vector({**point.numerators}, point.denominator)
        return self.cost(point)

    def require_direction(self, step: Terms) -> None:
        if not self.admits(Vector(step, 0)) or self.cost(Vector(step)) >= 0:
            raise WrongAnswer("its direction does not improve the objective without end")

    def require_optimum(self, point: Vector, duals: Vector) -> Vector:
        """Return the reduced costs."""
        bound, reduced_costs = self.bound(duals)
        if duals.denominator <= 0 or bound != self.require_solution(point):
            raise WrongAnswer("its duals do not prove its optimum")
        return reduced_costs

    def require_contradiction(self, ray: Vector) -> None:
        """The rows that have a weight are then a conflict."""
        least, _ = self.bound(ray, costed=False)
        if ray.denominator <= 0 or least is None or least <= 0:
            raise WrongAnswer("its rows do not add up to a contradiction")


def as_vector(values: list[Number]) -> Vector:
    return Vector(*cleared({at: value for at, value in enumerate(values) if value}))


def _within(value: int, scale: int, lower: Number | None, upper: Number | None) -> bool:
    return (lower is None or lower.numerator * scale <= value * lower.denominator) and (
        upper is None or value * upper.denominator <= upper.numerator * scale
    )


def _total(products: Iterable[tuple[int, Number | None]]) -> Number | None:
    sums: dict[int, int] = {}  # by denominator
    for weight, side in products:
        if side is None:
            return None
        if side:
            sums[side.denominator] = sums.get(side.denominator, 0) + weight * side.numerator
    return sum(Fraction(above, below) for below, above in sums.items())
