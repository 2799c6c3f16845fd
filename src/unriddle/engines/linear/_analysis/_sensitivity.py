"""Judge from an answer how much the rounded numbers of its problem matter.

These are estimates, in floats. They choose which model is solved, and every solve is exact.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from math import inf, isfinite
from statistics import median_low

from unriddle.engines.linear._analysis._easing import Radii, unit_step
from unriddle.engines.linear._numbers import as_float
from unriddle.engines.linear._problem import Number, Outcome, Problem, Terms, dot

_NEGLIGIBLE = 1e-3  # as a share of a cost, or of the largest dual
_MOST_TOLERANCE = 1e-4
_AMPLIFIED = 1e4  # how many times over an ordinary model's optimum may feel its numbers' errors
_SINGULAR = 0.1  # last digits that are worth this share of a cost betray dependent rows
_JUMP = 30  # times what the duals foretell
_DUAL_ALLOWANCE = 100


def _size(number: Number | None) -> float:
    return abs(as_float(number)) if number else 0.0


class Sensitivity:
    def __init__(self, problem: Problem, radii: Radii) -> None:
        self._problem, self._radii = problem, radii
        self._costs = {at: _size(cost) for at, cost in problem.costs.items()}
        self._terms = {
            row: {at: _size(each) for at, each in spread.items()}
            for row, spread in radii.terms.items()
        }

    def is_firm(self, outcome: Outcome) -> bool:
        """Tell whether the outcome itself shows that no last digits can change it much."""
        radii, rows = self._radii, self._problem.rows
        if outcome.status == "unbounded":
            return not self.runs_away(outcome)
        if not radii.constrain:
            return True
        if outcome.status == "infeasible":
            return bool(outcome.conflict) and not any(
                at in radii.terms or at in radii.sides or radii.bounds.keys() & rows[at].terms
                for at in outcome.conflict or ()
            )
        if not self._costs:
            return True
        if outcome.duals is None or outcome.values is None:
            return False
        # By duality no eased point x gains more than worth . |x|, and what the sides are worth.
        usual, worth = median_low(self._costs.values()), self._worth(outcome.duals)
        gain, reduced = self._gain(outcome, worth), outcome.reduced_costs or []
        for at, each in worth.items():
            if not each <= max(_size(reduced[at]), _NEGLIGIBLE * self._costs.get(at, usual)):
                _, lower, upper, _ = self._problem.columns[at]  # the column may go far
                gain += each * (inf if lower is None or upper is None else _size(upper - lower))
        scale = sum(cost * _size(outcome.values[at]) for at, cost in self._costs.items())
        return gain <= self._tolerance * scale

    def improves(self, before: Outcome, after: Outcome) -> bool:
        """Tell whether easing gave another verdict, or moved the optimum past its last digits."""
        if after.status == "infeasible" or before.status == "unbounded":
            return False
        if before.status == "infeasible" or after.status == "unbounded":
            return True
        old, new, problem = before.values or [], after.values or [], self._problem
        gain = as_float(dot(problem.costs, old) - dot(problem.costs, new))
        noise = sum(
            max(_size(old[at]), _size(new[at]))
            * (_size(self._radii.costs.get(at)) + self._tolerance * cost * is_real)
            for at, cost in self._costs.items()
            if old[at] != new[at]
            for is_real in [not problem.columns[at].integer]
        )
        if after.duals is not None:
            noise = max(noise, _JUMP * self._gain(after, self._worth(after.duals)))
        return (-gain if problem.maximize else gain) > noise

    def prefers(self, before: Outcome, after: Outcome) -> bool:
        """Tell whether easing `improves` an outcome, and not just by means of huge values."""
        if before.values is None and self.is_huge(after.values):
            return False
        return self.improves(before, after) and not self.runs_away(after)

    def runs_away(self, outcome: Outcome) -> bool:
        """Tell whether an answer may owe itself to last digits, multiplied by huge values."""
        if outcome.direction:
            step = unit_step(outcome.direction)
            noise = sum(each * _size(step[at]) for at, each in self._rough_penalties.items())
            return _size(dot(self._problem.costs, step)) <= noise
        return self.is_huge(outcome.values)

    def is_huge(self, values: list[Number] | None) -> bool:
        return values is not None and any(
            _size(values[at]) * share**0.5 > self.reach for at, share in self._shares.items()
        )

    def suspects(self, outcome: Outcome) -> list[int]:
        """Return the rows that do most to hold an outcome where it is."""
        if outcome.duals is None:
            return outcome.conflict or []
        weights = [_size(y) * size for y, size in zip(outcome.duals, self._row_sizes, strict=True)]
        least = _NEGLIGIBLE * max(weights, default=0)
        return [at for at, weight in enumerate(weights) if weight > least]

    def dependent_row(self, outcome: Outcome) -> int | None:
        """If rows seem to depend on each other but for rounding, return the one with most give."""
        if outcome.duals is not None:
            worth = max(self._worth(outcome.duals).values(), default=0.0)
            if worth <= _SINGULAR * median_low(self._costs.values() or [0.0]):
                return None

        def give(row: int) -> float:
            total = sum(self._terms.get(row, {}).values())
            total += _size(max(self._radii.sides.get(row, (0, 0))))
            if outcome.duals:
                return total * _size(outcome.duals[row])
            return total / (self._row_sizes[row] or 1.0)

        return max(filter(give, self.suspects(outcome)), key=give, default=None)

    def penalties(self, duals: list[Number] | None) -> Terms:
        """Return what each column's last digits are worth at these duals, or at any usual ones."""
        found = self._rough_penalties
        if duals is not None and self._costs:
            worth, costs = self._worth(duals), self._radii.costs
            found = {
                at: min(most, _size(costs.get(at)) + 2 * worth.get(at, 0))
                for at, most in found.items()
            }
        return {at: Fraction(f"{n:.1e}") for at, n in found.items() if n and isfinite(n)}

    @cached_property
    def reach(self) -> float:
        """The greatest value that a side or a bound suggests for a variable."""
        problem = self._problem
        sizes = [_size(limit) for column in problem.columns for limit in column[1:3]]
        sizes += [
            _size(side) / size
            for row, size in zip(problem.rows, self._row_sizes, strict=True)
            for side in row[2:]
            if size
        ]
        return min(max(sizes, default=0.0), 1e300) or 1.0

    @cached_property
    def _row_sizes(self) -> list[float]:
        return [max(map(_size, row.terms.values()), default=0.0) for row in self._problem.rows]

    @cached_property
    def _shares(self) -> dict[int, float]:
        """The least radius in each column that has one, as a share of its coefficient."""
        shares: dict[int, float] = {}
        for row, spread in self._terms.items():
            terms = self._problem.rows[row].terms
            for at, each in spread.items():
                shares[at] = min(shares.get(at, 1.0), each / (_size(terms[at]) or 1.0))
        return shares

    @cached_property
    def _tolerance(self) -> float:
        """The share of the objective that counts as its last digits."""
        problem, radii, shares = self._problem, self._radii, [*self._shares.values()]
        limits = [(problem.rows[at][2:], pair) for at, pair in radii.sides.items()]
        limits += [(problem.columns[at][1:3], pair) for at, pair in radii.bounds.items()]
        for numbers, pair in limits:
            shares += [
                _size(r / Fraction(n)) for n, r in zip(numbers, pair, strict=True) if n and r
            ]
        return min(_MOST_TOLERANCE, _AMPLIFIED * median_low(shares or [0.0]))

    @cached_property
    def _rough_penalties(self) -> dict[int, float]:
        found = defaultdict(float, {at: _size(each) for at, each in self._radii.costs.items()})
        dual = _DUAL_ALLOWANCE * max(self._costs.values(), default=1.0)
        for row, spread in self._terms.items():
            for at, each in spread.items():
                found[at] += dual * each / (self._row_sizes[row] or 1.0)
        return found

    def _worth(self, duals: list[Number]) -> dict[int, float]:
        """Return how far the radii in each column can move its reduced cost."""
        worth: dict[int, float] = defaultdict(float)
        for row, spread in self._terms.items():
            if dual := _size(duals[row]):
                for at, each in spread.items():
                    worth[at] += dual * each
        return worth

    def _gain(self, outcome: Outcome, worth: dict[int, float]) -> float:
        """Return what easing is worth to the objective, to first order."""
        values, duals = outcome.values or [], outcome.duals or []
        reduced, radii = outcome.reduced_costs or [], self._radii
        return (
            sum(each * _size(values[at]) for at, each in worth.items())
            + sum(_size(duals[at]) * _size(max(pair)) for at, pair in radii.sides.items())
            + sum(_size(reduced[at]) * _size(max(pair)) for at, pair in radii.bounds.items())
        )
