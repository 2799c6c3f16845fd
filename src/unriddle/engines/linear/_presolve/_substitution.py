"""Solve an equation for one column, and put that in its place wherever it stands.

What is left of the equation holds the column's bounds. An integer column is taken only if the
equation keeps it whole, and none is taken if the program would grow.
"""

from functools import partial
from math import gcd

from unriddle.engines.linear._presolve._reduction import Reduction
from unriddle.engines.linear._problem import Number, dot, simplest
from unriddle.engines.linear._program import Form, ScaledRow, ratio
from unriddle.engines.linear._proof import combine

_LONGEST_FACTOR = 2**12  # by which another row may be multiplied
_LONGEST_ENTRY = 2**36


def substitute_columns(reduction: Reduction) -> None:
    for at, row in reduction.changed_rows():
        if row.lower is not None and row.lower == row.upper and len(row.terms) > 1:
            column = None if row.is_cut else _choose(reduction, row)
            if column is not None:
                _substitute(reduction, at, column, row.lower)


def _choose(reduction: Reduction, row: ScaledRow) -> int | None:
    terms, lower, upper = row.terms, reduction.lower, reduction.upper
    columns = [column for column in terms if not reduction.integer[column]]
    if not columns and len(terms) == 2 and type(row.lower) is int:
        columns = [column for column, entry in terms.items() if abs(entry) == 1]
    longest = max(map(abs, terms.values()))
    for column in sorted(columns, key=lambda each: len(reduction.holders(each)))[:3]:
        holders, size = reduction.holders(column), abs(terms[column])
        entries = [reduction.rows[at].terms[column] for at in holders]
        entries += [reduction.state.costs.get(column, 0)]
        if entries[-1] % size and reduction.longest_cost * size > _LONGEST_ENTRY:
            continue
        if lower[column] == upper[column] is not None or any(
            size > _LONGEST_FACTOR * (common := gcd(size, entry))
            or abs(entry) * longest > _LONGEST_ENTRY * common
            for entry in entries
        ):
            continue
        fill = (len(holders) - 1) * (len(terms) - 2) - 1
        if fill < 0 or (
            fill < len(terms) and _is_implied(reduction, _bounds_row(reduction, row, column))
        ):
            return column
    return None


def _is_implied(reduction: Reduction, row: ScaledRow) -> bool:
    return all(
        side is None
        or ((least := reduction.least_sum(row.terms, way)) is not None and least >= way * side)
        for way, side in ((1, row.lower), (-1, row.upper))
    )


def _bounds_row(reduction: Reduction, row: ScaledRow, column: int) -> ScaledRow:
    """Return what the column's bounds say of the rest of the equation."""
    entry, facts, sides, proofs = row.terms[column], reduction.state.facts, [], []
    for sign in 1, -1:
        way = -sign if entry > 0 else sign
        least = reduction.least(column, way)
        sides.append(
            None if least is None else simplest((row.lower or 0) + sign * abs(entry) * least)
        )
        fact = facts and facts.get((column, way))
        proofs.append(combine([row.premise(sign), (abs(entry), fact)]) if fact else None)
    rest = {at: each for at, each in row.terms.items() if at != column}
    return ScaledRow(rest, sides[0], sides[1], proofs[0], proofs[1])


def _substitute(reduction: Reduction, at: int, column: int, side: Number) -> None:
    equation, costs = reduction.rows[at], reduction.state.costs

    def cancelled(terms: Form) -> tuple[Form, int, int]:
        """Return the terms times the second number, plus the equation's times the third."""
        common = gcd(terms[column], entry := equation.terms[column])
        times, weight = abs(entry) // common, -terms[column] // common * (1 if entry > 0 else -1)
        total = {place: times * each for place, each in terms.items()}
        for place, each in equation.terms.items():
            total[place] = total.get(place, 0) + weight * each
        return {place: each for place, each in total.items() if each}, times, weight

    for other in reduction.holders(column)[:]:
        if other != at:
            row = reduction.rows[other]
            terms, times, weight = cancelled(row.terms)
            lower, upper = (
                None if each is None else simplest(times * each + weight * side)
                for each in (row.lower, row.upper)
            )
            below, above = (
                fact and combine([(times, fact), equation.premise(way * weight)])
                for way, fact in ((1, row.lower_fact), (-1, row.upper_fact))
            )
            reduction.set_row(
                other, ScaledRow(terms, lower, upper, below, above, is_cut=row.is_cut)
            )
    if column in costs:
        entry = equation.terms[column]
        if (times := abs(entry) // gcd(entry, costs[column])) > 1:
            costs.update({place: times * cost for place, cost in costs.items()})
            reduction.state.unit = ratio(reduction.state.unit, times)
            reduction.longest_cost *= times
        weight = costs[column] // entry
        fact = combine([equation.premise(weight)]) if reduction.is_proving else None
        terms = {place: weight * each for place, each in equation.terms.items()}
        reduction.shift_costs(terms, weight * side, fact)
    rest = _bounds_row(reduction, equation, column)
    reduction.set_row(at, rest)
    reduction.lower[column] = reduction.upper[column] = 0
    reduction.stack.append(partial(_restore, column, equation.terms[column], rest.terms, side))


def _restore(column: int, entry: int, rest: Form, side: Number, values: list[Number]) -> None:
    values[column] = simplest(ratio(side - dot(rest, values), entry))
