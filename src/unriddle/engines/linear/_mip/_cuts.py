"""Mixed-integer rounding cuts, derived exactly (Gomory, 1960).

Measure each column from one of its bounds and each row from one of its sides, so that all these
distances t are at least 0. A weighted sum of rows is then an equation in them, sum(g * t) = b.
Round each whole t's g to a multiple of a divisor, leaving r; for the others r = g. The rounded sum
is at most b rounded down, or at least b rounded up, and in both cases

    sum(r * t / f for r > 0) + sum(-r * t / (divisor - f) for r < 0) >= 1,  where f = b mod divisor.

Any weights and any divisor give a true cut, so floating point may choose them.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, gcd, isfinite, ldexp
from typing import Any, NamedTuple

from unriddle.engines.linear._lp._floats import Doubles, Floats
from unriddle.engines.linear._lp._program import Constraint, Form, Program, ratio, weighted_sum
from unriddle.engines.linear._mip._box import Box
from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._proof import Fact, combine, split, unsplit

_CUT_BITS = 20  # longer coefficients are shortened
_WEIGHT_BITS = 44
_SIMPLE_DENOMINATOR = 10_000
_SIDE_GRAIN = 2**10


class RowSum(NamedTuple):
    weights: Form  # by row
    divisor: int
    flips: Sequence[int] = ()  # columns to measure from their farther bounds


def from_tableau(weights: Doubles, floats: Floats) -> RowSum:
    """Return the sum for a row of the tableau: exactly, if its weights are simple fractions."""
    usable = {row: each for row, each in enumerate(weights) if 1e-11 < abs(each) < 1e11}
    shift, multiple = max((floats.shifts[row] for row in usable), default=0), 1
    if shift < _CUT_BITS:
        exact = {row: ldexp(each, -floats.shifts[row]) for row, each in usable.items()}
        for each in exact.values():
            if abs(each * multiple - round(each * multiple)) > 1e-9 * abs(each * multiple):
                multiple *= (
                    Fraction(each * multiple).limit_denominator(_SIMPLE_DENOMINATOR).denominator
                )
                if abs(each * multiple - round(each * multiple)) > 1e-9 * abs(each * multiple):
                    break
        else:
            return RowSum({row: round(each * multiple) for row, each in exact.items()}, multiple)
    whole = {
        row: round(ldexp(each, _WEIGHT_BITS)) << shift - floats.shifts[row]
        for row, each in usable.items()
    }
    return RowSum(whole, 1 << _WEIGHT_BITS + shift)


def from_recipe(recipe: Any, rows: list[Constraint]) -> RowSum:
    """Return the sum for a recipe of the kernel's, with its columns cancelled exactly."""
    first, steps, divisor_column, halvings, flips = recipe

    def coefficient(column: int) -> int:
        return sum(weight * rows[row].terms.get(column, 0) for row, weight in weights.items())

    weights = {first: 1 << halvings}
    for row, column in steps:
        have, other = coefficient(column), rows[row].terms[column]
        common = gcd(have >> halvings, other)
        if abs(other) != common:
            weights = {at: weight * (abs(other) // common) for at, weight in weights.items()}
        weights[row] = weights.get(row, 0) - have // common * (1 if other > 0 else -1)
    return RowSum(weights, abs(coefficient(divisor_column)) >> halvings, flips)


def sides_nearest(floats: Floats, values: Doubles) -> list[bool]:
    """Tell whether each column, and then each row, is nearer to its upper bound."""
    levels = list(values)
    for row in range(floats.height):
        span = range(floats.starts[row], floats.starts[row + 1])
        levels.append(sum(floats.entries[at] * values[floats.columns[at]] for at in span))
    bounds = zip(floats.lower + floats.row_lower, floats.upper + floats.row_upper, strict=True)
    return [
        isfinite(level) and upper - level < level - lower
        for level, (lower, upper) in zip(levels, bounds, strict=True)
    ]


class _Distance(NamedTuple):
    """t = way * (terms . x - side), which is at least 0."""

    terms: Form
    way: int
    side: Number
    row: Constraint | None  # or it is a column
    rest: int  # r
    quotient: int  # (g - r) / divisor


def rounding_cut(
    program: Program, box: Box, at_upper: Sequence[int], total: RowSum
) -> Constraint | None:
    """Return the cut of a sum of rows, or None if it gives none."""
    rows, width, divisor = program.rows, len(program.lower), total.divisor
    weights = {row: weight for row, weight in total.weights.items() if weight}
    measured: list[tuple[Form, int, Any, Constraint | None, int, bool]] = []
    for column, weight in weighted_sum(rows, weights).items():
        if weight:
            way = -1 if bool(at_upper[column]) != (column in total.flips) else 1
            side = (program.lower if way > 0 else program.upper)[column]
            measured.append(({column: 1}, way, side, None, weight, program.integer[column]))
    for at, weight in weights.items():
        row, way = rows[at], -1 if at_upper[width + at] else 1
        side = row.side(way)
        whole = type(side) is int and all(map(program.integer.__getitem__, row.terms))
        measured.append((row.terms, way, side, row, -weight, whole))
    if not divisor or any(side is None for _, _, side, *_ in measured):
        return None
    target = _total((-weight, side) for _, _, side, _, weight, _ in measured)
    below, fraction = divmod(target, divisor)
    if not divisor < 100 * fraction < 99 * divisor:
        return None
    distances, rounding = [], divisor - floor(fraction) - 1
    for terms, way, side, constraint, weight, whole in measured:
        quotient = (way * weight + rounding) // divisor if whole else 0
        rest = way * weight - quotient * divisor
        distances.append(_Distance(terms, way, side, constraint, rest, quotient))
    cut, least, rates = _add_up(distances, fraction, divisor)
    fact = None
    if box.facts is not None:
        fact = _by_cases(box, cut, distances, rates, below, (fraction, divisor))
    return _shortened(program, box, cut, least, fact)


def _slopes(fraction: Number, divisor: int) -> tuple[int, int]:
    """Return the cut's weights for a positive r and a negative one, as whole numbers."""
    return divisor * fraction.denominator - fraction.numerator, -fraction.numerator


def _add_up(
    distances: list[_Distance], fraction: Number, divisor: int
) -> tuple[Form, Number, list[int]]:
    """Return the cut over the columns, its least value, and each distance's weight in it."""
    rising, falling = _slopes(fraction, divisor)
    cut: dict[int, Any] = {}
    least, rates = [(rising, fraction)], []
    for terms, way, side, row, rest, _ in distances:
        rate = 0 if row and row.lower == row.upper else rest * (rising if rest > 0 else falling)
        rates.append(rate)
        if rate:
            rate *= way
            least.append((rate, side))
            for column, entry in terms.items():
                cut[column] = cut.get(column, 0) + rate * entry
    return {column: entry for column, entry in cut.items() if entry}, _total(least), rates


def _total(products: Iterable[tuple[int, Any]]) -> Number:
    """Add up whole multiples of sides, in one fraction for each denominator."""
    sums: Form = {}
    for times, side in products:
        if side:
            above, below = side.as_integer_ratio()
            sums[below] = sums.get(below, 0) + times * above
    return sum(ratio(above, below) for below, above in sums.items())


def _by_cases(
    box: Box,
    cut: Form,
    distances: list[_Distance],
    rates: list[int],
    below: int,
    remainder: tuple[Number, int],
) -> Fact:
    """Prove the cut in both cases of the split on the rounded sum."""
    form: Form = {}
    for terms, way, side, _, _, quotient in distances:
        if quotient:
            below += way * quotient * int(side)
            for column, entry in terms.items():
                form[column] = form.get(column, 0) + way * quotient * entry
    cases = split({column: entry for column, entry in form.items() if entry}, below)
    results = []
    for case, slope in zip(cases, _slopes(*remainder), strict=True):
        premises = [
            row.premise(way * (rate - slope * rest))
            for (_, way, _, row, rest, _), rate in zip(distances, rates, strict=True)
            if row and rate != slope * rest
        ]
        results.append(box.implied(cut, [(abs(slope) * remainder[1], case), *premises]))
    return unsplit(cases, *results)


def _shortened(
    program: Program, box: Box, cut: Form, least: Number, fact: Fact | None
) -> Constraint | None:
    """Divide the cut down to short coefficients, and charge their rounding to the bounds."""
    unit = gcd(*cut.values()) or 1
    if (longest := max(map(abs, cut.values()), default=0)) // unit >> _CUT_BITS:
        unit = longest >> _CUT_BITS
    short, charges = {}, [(1, least)]
    for column, entry in cut.items():
        lower, upper = program.lower[column], program.upper[column]
        rounded, error = divmod(entry, unit)
        if error and (upper is None or (lower is not None and 2 * error > unit)):
            rounded += 1
        if change := rounded * unit - entry:
            if (side := lower if change > 0 else upper) is None:
                return None
            charges.append((change, side))
        if rounded:
            short[column] = rounded
    whole = all(map(program.integer.__getitem__, short))
    least = ratio(_total(charges), unit)
    fact = fact and box.implied(short, [(Fraction(1, unit), fact)])
    if whole:
        return Constraint(short, ceil(least), None, fact and combine([(1, fact)], rounded=True))
    if least.denominator > _SIDE_GRAIN:
        least = ratio(floor(least * _SIDE_GRAIN), _SIDE_GRAIN)
    return Constraint(short, least, None, fact)
