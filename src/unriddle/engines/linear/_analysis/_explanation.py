"""What to change in an infeasible linear program, and how far an optimal one can be changed."""

from collections import Counter
from fractions import Fraction
from math import inf, log2

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._lp._vertex import BASIC, ExactBasis, Guess, Matrix
from unriddle.engines.linear._problem import (
    Outcome,
    Problem,
    Vector,
    cleared,
    dot,
    magnitude,
    simplest,
)
from unriddle.engines.linear._program import Side, scale, weighted_sum
from unriddle.engines.linear._results import Contradiction, Multiplier, Ranges
from unriddle.engines.linear._solve._check import as_vector

Range = tuple[Side, Side]  # None is no end


def contradiction(problem: Problem, outcome: Outcome) -> Contradiction | None:
    """First come the limits that ask too much, then those that allow too little, then zeros.

    Of the zeros, first come the bounds of variables that are in one row alone, as supplies are.
    """
    if not outcome.farkas:
        return None
    problem = problem.relaxed()
    weights = {at: weight for at, weight in enumerate(outcome.farkas) if weight}
    rests = weighted_sum({at: problem.rows[at].terms for at in weights}, weights)
    taken = [("row", problem.rows[at].name, problem.rows[at][2:], y) for at, y in weights.items()]
    columns = ((problem.columns[at], rest) for at, rest in sorted(rests.items()) if rest)
    taken += [("bound", column.name, column[1:3], -rest) for column, rest in columns]
    entries = Counter(at for row in problem.rows for at in row.terms)
    supplies = {problem.columns[at].name for at in rests if entries[at] == 1}
    ranked, gap = [], Fraction(0)
    for kind, name, (lower, upper), weight in taken:
        if (value := lower if weight > 0 else upper) is None:  # the weights were an eased model's
            return None
        gap += (share := weight * value)
        group = (share < 0) if share else 4 if kind == "row" else 2 if name in supplies else 3
        rank = group, -magnitude(share or weight)
        ranked.append((rank, (kind, name, "lower" if weight > 0 else "upper", value), weight))
    if gap <= 0:
        return None
    ranked.sort(key=lambda each: each[0])
    unit = Fraction(magnitude(ranked[0][2]))
    multipliers = [Multiplier(*limit, simplest(magnitude(y) / unit)) for _, limit, y in ranked]
    return Contradiction(simplest(gap / unit), multipliers)


def conflict_bounds(
    problem: Problem, outcome: Outcome, proof: Contradiction | None
) -> dict[str, Range] | None:
    """Return the bounds in the contradiction or, if there is none, all that the rows meet."""
    if proof:
        return {
            name: (value, None) if side == "lower" else (None, value)
            for kind, name, side, value, _ in proof.multipliers
            if kind == "bound"
        }
    if outcome.conflict is None:
        return None
    used = sorted({at for row in outcome.conflict for at in problem.rows[row].terms})
    return {c.name: c[1:3] for at in used if (c := problem.columns[at])[1:3] != (None, None)}


def slacks(problem: Problem, outcome: Outcome) -> dict[str, Side] | None:
    """Return each row's distance from its nearer side, or None if no side applies."""
    if outcome.values is None:
        return None
    point, found = as_vector(outcome.values), {}
    whole = Vector(point.numerators).listed(len(problem.columns))
    for name, terms, lower, upper in problem.decided(outcome.values).rows:
        form, multiple = cleared(terms)
        total = Fraction(dot(form, whole), multiple * point.denominator)
        rooms = [
            simplest(way * (x - total)) for way, x in ((-1, lower), (1, upper)) if x is not None
        ]
        found[name] = min(rooms, default=None)
    return found


def basis(problem: Problem, outcome: Outcome) -> dict[str, dict[str, str]] | None:
    """Return the place of each variable and row: "basic", "lower", "upper" or "free"."""
    if not (places := outcome.basis):
        return None

    def place(at: int, lower: Side, upper: Side) -> str:
        if places[at] == BASIC or (lower is None and upper is None):
            return "basic" if places[at] == BASIC else "free"
        return "upper" if lower is None or (upper is not None and places[at]) else "lower"

    width = len(problem.columns)
    return {
        "variables": {c.name: place(at, *c[1:3]) for at, c in enumerate(problem.columns)},
        "rows": {row.name: place(at, *row[2:]) for at, row in enumerate(problem.rows, width)},
    }


def ranges(problem: Problem, outcome: Outcome, budget: Budget) -> Ranges | None:
    if outcome.basis is None:
        return None
    program, width, found = scale(problem, budget), len(problem.columns), Ranges({}, {})
    matrix = Matrix([row.terms for row in program.rows], width)
    vertex, sign = _Ranging(program, matrix, Guess(outcome.basis), budget), 1 - 2 * problem.maximize
    if vertex.places != outcome.basis:  # singular, in rows that the optimum's proof did not need
        places = LinearProgram().solve(program, budget, vertex.places).places
        vertex = _Ranging(program, matrix, Guess(places), budget)
    for at, column in enumerate(problem.columns):
        budget.tick("finding ranges", at, len(outcome.basis), "numbers")
        cost, unit = problem.costs.get(at, 0), sign * program.unit
        ends = [None if x is None else simplest(cost + unit * x) for x in vertex.cost_steps(at)]
        found.costs[column.name] = ends[::sign][0], ends[::sign][1]
    for at, (row, scaled) in enumerate(zip(problem.rows, program.rows, strict=True), width):
        budget.tick("finding ranges", at, len(outcome.basis), "numbers")
        low, high = (None if x is None else simplest(scaled.unit * x) for x in vertex.sides(at))
        found.sides[row.name] = low, high
    return found


class _Ranging(ExactBasis):
    def cost_steps(self, column: int) -> Range:
        """Return how far a cost can move before some price gets the wrong sign."""
        is_basic, (prices, denominator) = self.places[column] == BASIC, self.prices
        rates, below = self._in_non_basic({column: 1}) if is_basic else ({column: 1}, 1)
        limits = []
        for at, rate in rates.items():
            resting, price = self.resting(at), prices.get(at, 0)
            limits += [(price, 1, rate)] * (resting != self.upper[at])
            limits += [(-price, 1, -rate)] * (resting != self.lower[at])
        return _steps(limits, Fraction(below, denominator))

    def sides(self, variable: int) -> Range:
        """Return the range of the side that binds, or else of the nearer one."""
        (values, denominator), lower, upper = (
            self.values,
            self.lower[variable],
            self.upper[variable],
        )
        value = Fraction(values.get(variable, 0), denominator)
        is_upper = upper is not None and (lower is None or upper - value < value - lower)
        if lower is None and upper is None:
            return None, None
        if self.places[variable] == BASIC:
            return (
                (value, value) if lower == upper else (value, None) if is_upper else (None, value)
            )
        rates, below = self._extended({variable: 1})
        limits = []
        for at, rate in rates.items():
            for way, side in (1, self.lower[at]), (-1, self.upper[at]):
                moves = at == variable and (lower == upper or is_upper == (way < 0))
                if rate and side is not None and not moves:
                    room = values.get(at, 0) * side.denominator - side.numerator * denominator
                    limits.append((way * room, side.denominator, way * rate))
        low, high = _steps(limits, Fraction(below, denominator))
        return None if low is None else value + low, None if high is None else value + high


def _steps(limits: list[tuple[int, int, int]], unit: Fraction) -> Range:
    """Return the least and the greatest step, in units, that keep every limit.

    A limit is that `above / below + rate * step` is not negative.
    """

    def end(way: int) -> Side:
        sized = [
            (log2(above) - log2(below) - log2(abs(rate)) if above else -inf, above, below, rate)
            for above, below, rate in limits
            if (rate < 0) == (way > 0)
        ]
        if not sized:
            return None
        least = min(sized)[0] + 1e-6  # far above the logarithms' error; long fractions are slow
        near = {each[1:] if each[1] else (0, 1, 1) for each in sized if each[0] <= least}
        return way * unit * min(Fraction(above, below * abs(rate)) for above, below, rate in near)

    return end(-1), end(1)
