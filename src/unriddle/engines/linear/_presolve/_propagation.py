"""Tighten each column's bounds by what a row leaves it, and round those of integers."""

from collections.abc import Iterator
from math import ceil, floor

from unriddle.engines.linear._presolve._reduction import Empty, Reduction
from unriddle.engines.linear._problem import Number, magnitude
from unriddle.engines.linear._program import Form, Side, ratio
from unriddle.engines.linear._proof import Fact, Rule, combine

_FARTHEST = 2**36  # a deduced bound beyond this is of no use
_SHORT = 2**10  # the denominator of a deduced bound


def propagate_bounds(reduction: Reduction) -> None:
    for column, whole in enumerate(reduction.integer if not reduction.round else ()):
        for way in (1, -1) if whole else ():
            if (least := reduction.least(column, way)) and least.denominator > 1:
                fact = (reduction.state.facts or {}).get((column, way))
                reduction.tighten(
                    column, way, ceil(least), fact and combine([(1, fact)], rounded=True)
                )
    for _, row in reduction.changed_rows():
        for sign, side, fact in (1, row.lower, row.lower_fact), (-1, row.upper, row.upper_fact):
            if side is not None:
                enforce(reduction, row.terms, sign, side if sign > 0 else -side, fact)


def enforce(reduction: Reduction, terms: Form, sign: int, least: Number, fact: Fact | None) -> None:
    """Tighten bounds by sign * terms . x >= least."""
    lower, upper, rest = reduction.lower, reduction.upper, reduction.least_sum(terms, -sign)
    if rest is None:
        tried = [
            at for at, each in terms.items() if (upper if each * sign > 0 else lower)[at] is None
        ]
        if len(tried) > 1:
            return
        rest = reduction.least_sum(terms | {tried[0]: 0}, -sign) or 0
    elif least > -rest:
        raise Empty(fact and reduction.state.implied({}, [(1, fact)]))
    else:
        room, tried = floor(-rest - least), []
        for at, entry in terms.items():
            low, high = lower[at], upper[at]
            if low is None or high is None or abs(entry) * (ceil(high) - floor(low)) > room:
                tried.append(at)
    facts = reduction.state.facts or {}
    bounds = (
        {at: facts.get((at, -1 if each * sign > 0 else 1)) for at, each in terms.items()}
        if fact and tried
        else {}
    )
    for column in tried:
        size, way = abs(terms[column]), 1 if terms[column] * sign > 0 else -1
        reach = least + rest - size * (reduction.least(column, -way) or 0)
        if (new := _worthwhile(reduction, column, way, reach, size, len(terms))) is not None:
            why = None
            if fact:  # in two steps, so that the long sum has whole weights
                rule: Rule = "rnd" if reduction.integer[column] else "lin"
                total = Fact(
                    {column: way * size}, reach, "lin", _others(fact, terms, bounds, column)
                )
                why = Fact({column: way}, new, rule, [(ratio(1, size), total)])
            reduction.tighten(column, way, new, why)


def _worthwhile(
    reduction: Reduction, column: int, way: int, reach: Number, size: int, count: int
) -> Side:
    """Round `reach` / `size` for a bound, or return None if it would gain too little."""
    old, opposite = reduction.least(column, way), reduction.least(column, -way)
    above, below = reach.numerator, reach.denominator * size
    if old is not None and above * old.denominator <= old.numerator * below:
        return None
    new: Number = -(-above // below) if reduction.integer[column] else ratio(above, below)
    if count == 1 or (opposite is not None and new == -opposite):
        return new
    if new.denominator > 1:
        new = floor(new) if magnitude(new) > _SHORT else ratio(floor(new * _SHORT), _SHORT)
    extent = magnitude(new) + 1 if opposite is None else -(new + opposite)
    if old is not None and not reduction.integer[column] and 8 * (new - old) <= extent:
        return None
    return new if magnitude(new) < _FARTHEST or opposite is not None else None


def _others(
    row: Fact, terms: Form, bounds: dict[int, Fact | None], column: int
) -> Iterator[tuple[Number, Fact]]:
    """Yield the premises of a column's new bound. Few are ever asked for."""
    yield 1, row
    yield from ((abs(terms[at]), fact) for at, fact in bounds.items() if fact and at != column)
