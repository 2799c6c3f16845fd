"""Prove bounds on a region's integer forms from the duals of a floating-point LP.

The forms are taken as coordinates, in which the equations vanish and the numbers are small. HiGHS
makes one coordinate least, and its duals are rounded to whole weights. The facts are added up
exactly with those weights, and what is left of each other coordinate is charged to that
coordinate's bounds (Neumaier and Shcherbina). Wrong duals can only give a weak bound.
"""

from math import isfinite
from typing import Any, NamedTuple

from unriddle.engines.linear._lattice._polyhedron import Polyhedron
from unriddle.engines.linear._problem import Terms
from unriddle.engines.linear._proof import Fact, negated

Sides = tuple[Fact, Fact]  # a lower bound on a form, and one on its negative

_FINENESS = 2**26  # of a rounded dual
_MOST_STEPS = 10_000
_FAR = 2**40  # a side that is as good as none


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

    def __init__(self, coordinates: Coordinates, sides: list[Sides]) -> None:
        import highspy
        from flint import fmpz_mat

        self._coordinates, self.sides = coordinates, [*sides, *coordinates.equations]
        self.forms = coordinates.forms
        self._shares = fmpz_mat(coordinates.rows)
        self._origin = [int(lower.least) for lower, _ in sides]
        self._unit = max(map(abs, coordinates.rows[0][: len(sides)]))
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("presolve", "off")
        self._highs.setOptionValue("simplex_iteration_limit", _MOST_STEPS)
        for at, each in enumerate(sides):
            self._highs.addVar(0, 0)
            self.confine(at, each)
        self._pairs = self._add_rows()

    def _add_rows(self) -> list[tuple[int, int | None]]:
        """Return, for each row of the LP, which facts are its lower side and its upper side."""
        rows, count, unit = self._coordinates.rows, len(self._origin), self._unit

        def side(at: int) -> float:
            start = sum(a * b for a, b in zip(rows[at], self._origin, strict=False))
            return max(-_FAR * unit, rows[at][-1] - start) / unit

        alone: dict[tuple[int, ...], list[int]] = {}
        pairs: list[tuple[int, int | None]] = []
        for at, row in enumerate(rows):
            if opposites := alone.get(tuple(-each for each in row[:count])):
                pairs.append((opposites.pop(), at))
            else:
                alone.setdefault(tuple(row[:count]), []).append(at)
        pairs += [(at, None) for each in alone.values() for at in each]
        for lower, upper in pairs:
            most = float("inf") if upper is None else -side(upper)
            entries = [each / unit for each in rows[lower][:count]]
            self._highs.addRow(side(lower), most, count, range(count), entries)
        return pairs

    def confine(self, at: int, sides: Sides) -> None:
        self.sides[at] = lower, upper = sides
        ends = lower.least - self._origin[at], -upper.least - self._origin[at]
        self._highs.changeColBounds(at, *(min(end, _FAR) for end in ends))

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
        highs = self._highs
        highs.changeColCost(at, sign)
        highs.run()
        solved = highs.getModelStatus().name == "kOptimal"
        duals: list[float] = highs.getSolution().row_dual
        highs.changeColCost(at, 0)
        return duals if solved and isfinite(sum(map(abs, duals)) * _FINENESS) else None
