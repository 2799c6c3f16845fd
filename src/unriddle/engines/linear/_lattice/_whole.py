"""Restate a problem in whole numbers alone, with costs to be made least.

A continuous column can often be counted in some unit without losing the optimum. With the integers
fixed, an optimum lies at a corner. If a column shares no row with another continuous one, it then
stands at a bound or makes a row tight. If several share a row and have no other, all but one stand
at a bound or at zero. Either way the denominators of its rows and bounds give the unit.
"""

from collections import Counter
from fractions import Fraction
from math import ceil, floor, lcm
from typing import NamedTuple

from unriddle.engines.linear import _program
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Terms, simplest
from unriddle.engines.linear._proof import negated


class Whole(NamedTuple):
    problem: Problem  # in ints; each row, and the costs, without a common factor
    units: list[Number]  # of each column
    cost_unit: Number

    def values(self, counts: list[Number]) -> list[Number]:
        return [simplest(count * unit) for count, unit in zip(counts, self.units, strict=True)]


def primitive(terms: Terms) -> tuple[Terms, Number]:
    form, unit = _program.primitive(terms)
    return dict(form), unit


def is_narrow(lower: Number | None, upper: Number | None, width: int) -> bool:
    return lower is not None and upper is not None and upper - lower <= width


def in_whole_numbers(problem: Problem) -> Whole | None:
    """Return the problem restated, or None if its continuous columns are too entangled."""
    units = _units(problem)
    if units is None:
        return None

    def counted(terms: Terms) -> tuple[Terms, Number]:
        return primitive({column: weight * units[column] for column, weight in terms.items()})

    columns = [
        Column(name, *_rounded(lower, upper, unit), True)
        for (name, lower, upper, _), unit in zip(problem.columns, units, strict=True)
    ]
    rows = []
    for name, terms, lower, upper in problem.rows:
        form, unit = counted(terms)
        rows.append(Row(name, form, *_rounded(lower, upper, unit)))
    sign = -1 if problem.maximize else 1
    costs, unit = counted({column: sign * cost for column, cost in problem.costs.items()})
    return Whole(merged(Problem(columns, rows, costs)), units, unit)


def merged(problem: Problem) -> Problem:
    """Return the problem with one row for each form, and none for a single column's."""
    rows: dict[frozenset[tuple[int, Number]], Row] = {}
    units = [Row(each.name, {at: 1}, *each[1:3]) for at, each in enumerate(problem.columns)]
    for name, terms, lower, upper in (*units, *problem.rows):
        row = Row(name, terms, lower, upper)
        if terms and terms[min(terms)] < 0:
            row = Row(name, negated(terms), upper and -upper, lower and -lower)
        key = frozenset(row.terms.items())
        both = row, rows.get(key, row)
        rows[key] = both[1]._replace(
            lower=max((each.lower for each in both if each.lower is not None), default=None),
            upper=min((each.upper for each in both if each.upper is not None), default=None),
        )
    distinct = list(rows.values())
    columns = [Column(name, low, high, True) for name, _, low, high in distinct[: len(units)]]
    return Problem(columns, distinct[len(units) :], problem.costs)


def _rounded(
    lower: Number | None, upper: Number | None, unit: Number
) -> tuple[int | None, int | None]:
    return (
        None if lower is None else ceil(Fraction(lower, unit)),
        None if upper is None else floor(Fraction(upper, unit)),
    )


def _units(problem: Problem) -> list[Number] | None:
    columns = problem.columns
    uses = Counter(column for row in problem.rows for column in row.terms)
    counts = [1 if each.integer else _denominator(each.lower, each.upper) for each in columns]
    for _, terms, lower, upper in problem.rows:
        continuous = [column for column in terms if not columns[column].integer]
        if len(continuous) > 1 and any(uses[column] > 1 for column in continuous):
            return None
        steps = [weight for column, weight in terms.items() if columns[column].integer]
        for column in continuous:
            steps += (terms[column] * (bound or 0) for bound in columns[column][1:3])
        scale = _denominator(lower, upper, *steps)
        for column in continuous:
            counts[column] = lcm(counts[column], (scale * terms[column]).numerator)
    return [simplest(Fraction(1, count)) for count in counts]


def _denominator(*numbers: Number | None) -> int:
    return lcm(*(number.denominator for number in numbers if number))
