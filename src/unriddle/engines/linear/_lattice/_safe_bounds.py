"""Prove bounds on a region's integer forms from the duals of a floating-point LP.

The forms are taken as coordinates, in which the equations vanish and the numbers are small. The
simplex makes one coordinate least, and its duals are rounded to whole weights. The facts are added
up exactly with those weights, and what is left of each other coordinate is charged to that
coordinate's bounds (Neumaier and Shcherbina). Wrong duals can only give a weak bound.
"""

from math import isfinite
from operator import mul
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._polyhedron import Polyhedron
from unriddle.engines.linear._lp._floats import rough, rough_sides
from unriddle.engines.linear._lp._linear_program import OPTIMAL, _simplex_kernel
from unriddle.engines.linear._problem import Terms
from unriddle.engines.linear._proof import Fact, negated

Sides = tuple[Fact, Fact]  # a lower bound on a form, and one on its negative

_FINENESS = 2**26  # of a rounded dual
_MOST_STEPS = 10_000


class Coordinates(NamedTuple):
    """Facts as combinations of the forms and the equations."""

    forms: list[Terms]
    equations: list[Sides]
    facts: list[Fact]
    weights: list[int]  # which give the facts a like size
    # For each fact times its weight: its share of each form, of each equation, and then its side,
    # less what the equations give.
    rows: list[list[int]]


def coordinates(region: Polyhedron, forms: list[Terms], cutoff: Fact | None) -> Coordinates | None:
    """Return None unless the forms vary freely, apart from any continuous column and the cutoff."""
    from flint import fmpq, fmpq_mat

    if not _simplex_kernel:
        return None
    equations, facts = region.equations, region.inequalities()
    count, known = len(forms), len(forms) + len(equations)
    spanning = [*forms, *(lower.terms for lower, _ in equations)]
    spanning += [{column: 1} for column in region.continuous]
    system = fmpq_mat(region.width, len(spanning) + len(facts))
    for at, terms in enumerate([*spanning, *(fact.terms for fact in facts)]):
        for column, weight in terms.items():
            system[column, at] = fmpq(weight.numerator, weight.denominator)
    solved, _ = system.rref()
    if known > region.width or not all(solved[at, at] for at in range(known)):
        return None
    levels = [fmpq(lower.least.numerator, lower.least.denominator) for lower, _ in equations]
    kept, rows = [], []
    for fact, shares in zip(facts, solved.transpose().tolist()[len(spanning) :], strict=True):
        if not any(shares[:count]):
            continue
        if fact is cutoff or any(shares[known:]):
            return None
        given = sum(share * level for share, level in zip(shares[count:], levels, strict=False))
        kept.append(fact)
        rows.append([*shares[:known], fmpq(fact.least.numerator, fact.least.denominator) - given])
    if not kept:
        return None
    numerators, scale = fmpq_mat(rows).numer_denom()
    whole = [list(map(int, row)) for row in numerators.tolist()]
    sizes = [max(map(abs, row[:count])) for row in whole]
    factors = [max(sizes) // size for size in sizes]
    scaled = [[factor * each for each in row] for factor, row in zip(factors, whole, strict=True)]
    return Coordinates(forms, equations, kept, [int(scale) * each for each in factors], scaled)


class SafeBounds:
    """A region in its coordinates, whose `sides` a search may narrow and widen again."""

    def __init__(self, coordinates: Coordinates, sides: list[Sides], budget: Budget) -> None:
        from flint import fmpz_mat

        self._coordinates, self.sides = coordinates, [*sides, *coordinates.equations]
        self.forms, rows, count = coordinates.forms, coordinates.rows, len(sides)
        self._shares, self._pairs = fmpz_mat(rows), self._paired(rows, count)
        self._origin = [int(lower.least) for lower, _ in sides]
        self._unit = max(map(abs, rows[0][:count]))
        terms = [{at: x for at, x in enumerate(rows[row][:count]) if x} for row, _ in self._pairs]
        self._simplex = _simplex_kernel.Simplex(count, terms, budget.check)
        self._exponents = self._simplex.units()
        starts = [row[-1] - sum(map(mul, row, self._origin)) for row in rows]
        for at, (lower, upper) in enumerate(self._pairs, count):
            ends = starts[lower], None if upper is None else -starts[upper]
            self._simplex.set_variable(at, *rough_sides(*ends, self._exponents[at]), 0)
        for at, each in enumerate(sides):
            self.confine(at, each)

    @staticmethod
    def _paired(rows: list[list[int]], count: int) -> list[tuple[int, int | None]]:
        """Return, for each row of the LP, which facts are its lower side and its upper side."""
        alone: dict[tuple[int, ...], list[int]] = {}
        pairs: list[tuple[int, int | None]] = []
        for at, row in enumerate(rows):
            if opposites := alone.get(tuple(-each for each in row[:count])):
                pairs.append((opposites.pop(), at))
            else:
                alone.setdefault(tuple(row[:count]), []).append(at)
        return pairs + [(at, None) for each in alone.values() for at in each]

    def confine(self, at: int, sides: Sides, cost: int = 0) -> None:
        self.sides[at] = lower, upper = sides
        ends = lower.least - self._origin[at], -upper.least - self._origin[at]
        self._simplex.set_variable(at, *rough_sides(*ends, self._exponents[at]), cost)

    def bound(self, at: int, sign: int) -> Fact | None:
        """Return a whole lower bound on a form times a sign, or None if the LP fails."""
        duals = self._duals(at, sign)
        if duals is None:
            return None
        from flint import fmpq, fmpz_mat

        forms, _, facts, weights, _ = self._coordinates
        counts = [0] * len(facts)
        for dual, (lower, upper) in zip(duals, self._pairs, strict=False):
            if (which := lower if dual > 0 else upper) is not None:
                counts[which] = round(abs(dual) * _FINENESS)
        *shares, least = map(int, (fmpz_mat(1, len(counts), counts) * self._shares).entries())
        total, shares[at] = sign * shares[at], 0
        if total <= 0:  # the form's own bound holds it up
            return self.sides[at][sign < 0]
        # FLINT's fractions stand in for Python's, which would take most of the time.
        premises: list[Any] = [
            (fmpq(count * weight, total), fact)
            for count, weight, fact in zip(counts, weights, facts, strict=True)
            if count
        ]
        for other, share in enumerate(shares):
            if share:
                fact = self.sides[other][share > 0]
                premises.append((fmpq(abs(share), total), fact))
                least += abs(share) * int(fact.least) if other < len(forms) else 0
        terms = forms[at] if sign > 0 else negated(forms[at])
        return Fact(terms, -(-least // total), "rnd", premises)

    def _duals(self, at: int, sign: int) -> list[float] | None:
        self.confine(at, self.sides[at], sign)
        solved = self._simplex.solve(_MOST_STEPS) == OPTIMAL
        self.confine(at, self.sides[at])
        unit = rough(self._unit, 1, -self._exponents[at])
        duals = [dual * unit for dual in self._simplex.duals()]
        return duals if solved and isfinite(sum(map(abs, duals)) * _FINENESS) else None
