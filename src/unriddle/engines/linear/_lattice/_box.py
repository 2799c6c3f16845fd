"""A problem in whole numbers as a box: a range for each column, and for each row that binds.

The solutions of its equations are a lattice. With each range scaled to the same width, the other
constraints are a cube, which `_enumeration` searches.
"""

from collections.abc import Collection, Iterator
from math import ceil, floor, inf, lcm, log2, pi
from operator import mul
from random import Random
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._enumeration import Cube
from unriddle.engines.linear._lattice._points import Lattice, integer_points, solve_equations
from unriddle.engines.linear._lattice._polyhedron import Polyhedron
from unriddle.engines.linear._lattice._reduction import shortened
from unriddle.engines.linear._lattice._whole import is_narrow, merged
from unriddle.engines.linear._problem import Number, Problem, Terms, dot
from unriddle.engines.linear._proof import negated
from unriddle.engines.linear._results import Infeasible

_NARROW = 3  # a range that is not worth an LP to narrow it
_PRECISION = 64  # the weight of the widest range
_PLENTY = 4  # bits of solutions that a part of a crowded box should keep
_PART_NODES = 20_000_000


class Range(NamedTuple):
    terms: Terms
    low: int
    high: int

    @property
    def width(self) -> int:
        return self.high - self.low

    @property
    def variance(self) -> int:
        """Twelve times that of a value drawn evenly from the range."""
        return self.width * (self.width + 2)


class Box(NamedTuple):
    columns: list[Range]
    rows: list[Range]

    def bits(self) -> float:
        """Return the logarithm of its volume."""
        return sum(log2(each.width + 1) for each in (*self.columns, *self.rows))

    def variances(self) -> list[int]:
        """Return each row's, when the columns are drawn evenly from their ranges."""
        return [
            sum(self.columns[at].variance * int(weight) ** 2 for at, weight in row.terms.items())
            for row in self.rows
        ]

    def rarity(self, variances: list[int]) -> float:
        """Estimate the bits of luck that it takes to obey the rows, each a normal variable."""
        return sum(
            max(0, (log2(variance + 1) + log2(pi / 6)) / 2 - log2(row.width + 1))
            for row, variance in zip(self.rows, variances, strict=True)
        )

    def is_lopsided(self) -> bool:
        """Tell whether a row keeps the solutions far from the centre, as in a simplex.

        Far is more standard deviations than any corner of a box of binary columns can be.
        """
        middles: list[Number] = [each.low + each.high for each in self.columns]
        count = sum(each.width > 0 for each in self.columns)
        for (terms, low, high), variance in zip(self.rows, self.variances(), strict=True):
            middle = dot(terms, middles)
            if 3 * max(0, 2 * low - middle, middle - 2 * high) ** 2 > count * variance:
                return True
        return False

    def crowding(self) -> float:
        """Estimate the logarithm of the number of solutions."""
        return Box(self.columns, []).bits() - self.rarity(self.variances())


def box_of(problem: Problem, budget: Budget, hidden: Collection[int] = ()) -> Box | None:
    """Return a box round the solutions, or None if there are none. OverflowError if it has no end.

    With `hidden` columns it is a box round their shadow, in which those columns are zero.
    """
    problem = merged(problem)
    sides = [each[1:3] for each in problem.columns] + [each[2:] for each in problem.rows]
    region = None
    if hidden or not all(is_narrow(*each, _NARROW) for each in sides):
        region = Polyhedron(problem, budget)
        if not region.feasible():
            return None

    def measured(terms: Terms, low: Number | None, high: Number | None) -> tuple[Number, Number]:
        if low is not None and high is not None and high - low <= _NARROW:
            return low, high
        assert region
        below, above = region.least(terms), region.least(negated(terms))
        if not below or not above:
            raise OverflowError
        return below.value, -above.value

    columns, rows = [], []
    shadows: list[Terms] = []
    for at, (_, low, high, _) in enumerate(problem.columns):
        least, most = (0, 0) if at in hidden else measured({at: 1}, low, high)
        columns.append(Range({at: 1}, ceil(least), floor(most)))
    for _, terms, low, high in problem.rows:
        shadow = {at: weight for at, weight in terms.items() if at not in hidden}
        if shadow == terms:
            least, most = measured(terms, low, high)
            if low == least or high == most:  # or it never binds
                rows.append(Range(terms, ceil(least), floor(most)))
        elif shadow and shadow not in shadows:
            shadows += shadow, negated(shadow)
            least, most = measured(shadow, None, None)
            rows.append(Range(shadow, ceil(least), floor(most)))
    return None if any(each.width < 0 for each in columns + rows) else Box(columns, rows)


class BoxSearch:
    """Making one raises OverflowError if doubles are too coarse for the box."""

    def __init__(self, box: Box, budget: Budget) -> None:
        self._box, self._cube = box, None
        self._free = [at for at, column in enumerate(box.columns) if column.width]
        self._ranges = [box.columns[at] for at in self._free] + [r for r in box.rows if r.width]
        widths = [each.width for each in self._ranges]
        side = min(lcm(*widths), _PRECISION * max(widths, default=1))
        self._weights = [side // width for width in widths]
        self._corner: list[Number] = [column.low for column in box.columns]
        if self._free and (lattice := self._lattice(budget)):
            likely = min(len(widths), sum(0.4 * (width + 2) / width for width in widths))
            lattice = shortened(lattice, budget) if lattice.basis else lattice
            self._cube = Cube(lattice, side, likely, budget)

    def _lattice(self, budget: Budget) -> Lattice | None:
        """Return the equations' solutions, as each range's weighted distance from its middle."""
        free, equations = self._free, [row for row in self._box.rows if not row.width]
        rows = [[int(row.terms.get(at, 0)) for at in free] for row in equations]
        targets = [int(row.low - dot(row.terms, self._corner)) for row in equations]
        try:
            tableau = solve_equations([0] * len(free), rows, targets, budget)
        except Infeasible:
            return None
        whole = integer_points(tableau, range(1, len(tableau.nonbasic)))
        if whole is None:
            return None

        def entries(point: list[int], start: int) -> list[int]:
            x = [start * value for value in self._corner]
            for variable, value in zip(tableau.basic + tableau.nonbasic[1:], point, strict=True):
                if variable >= 0:
                    x[free[variable]] += value
            return [
                weight * int(2 * dot(each.terms, x) - start * (each.low + each.high))
                for each, weight in zip(self._ranges, self._weights, strict=True)
            ]

        return Lattice(entries(whole.origin, 1), [entries(each, 0) for each in whole.basis])

    def nodes(self) -> float:
        return self._cube.nodes() if self._cube else 0

    def solutions(self, patience: float = inf) -> Iterator[list[Number]]:
        """Yield each solution once. Given `patience`, give up after about so many nodes."""
        ranges = (*self._box.columns, *self._box.rows)
        for point in self._cube.points(patience) if self._cube else [] if self._free else [[]]:
            x = self._corner[:]
            for at, entry, weight in zip(self._free, point, self._weights, strict=False):
                x[at] += (entry // weight + ranges[at].width) // 2
            if all(each.low <= dot(each.terms, x) <= each.high for each in ranges):
                yield x


def samples(box: Box, budget: Budget) -> Iterator[list[Number]]:
    """Yield some solutions of a crowded box, from growing parts of it with few dimensions.

    The columns outside a part are fixed so as to keep each row near the middle of what is left.
    """
    dice, plenty = Random(0), _PLENTY
    while box.crowding() > plenty + _PLENTY:
        part = _part(box, plenty, dice)
        try:
            yield from BoxSearch(part, budget).solutions(_PART_NODES)
        except OverflowError:
            return
        plenty += 1 + plenty // 8


def _part(box: Box, plenty: int, dice: Random) -> Box:
    columns, variances, bits = box.columns[:], box.variances(), Box(box.columns, []).bits()
    shares = [(max(variances) << 16) // (variance + 1) for variance in variances]
    # Twice how far each row is from its target, with the free columns at their middles.
    middles: list[Number] = [each.low + each.high for each in columns]
    errors = [int(dot(row.terms, middles)) - row.low - row.high for row in box.rows]
    for at in dice.sample(range(len(columns)), len(columns)):
        terms, low, high = column = columns[at]
        weights = [int(row.terms.get(at, 0)) for row in box.rows]
        rest = [v - column.variance * w * w for v, w in zip(variances, weights, strict=True)]
        fewer = bits - log2(column.width + 1)
        if fewer - box.rarity(rest) < plenty:
            continue
        pulls = list(map(mul, weights, shares))
        shift = -sum(map(mul, pulls, errors)) // (sum(map(mul, pulls, weights)) or 1)
        value = min(high, max(low, (low + high + 1 + shift) // 2))
        columns[at], variances, bits = Range(terms, value, value), rest, fewer
        errors = [e + w * (2 * value - low - high) for e, w in zip(errors, weights, strict=True)]
    return Box(columns, box.rows)
