"""Take fixed columns and common factors out of rows, round their sides, and drop idle sides."""

from dataclasses import replace
from math import ceil, floor, gcd

from unriddle.engines.linear._presolve._reduction import Empty, Reduction
from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._program import Form, ScaledRow, ratio
from unriddle.engines.linear._proof import combine


def clean_rows(reduction: Reduction) -> None:
    state = reduction.state
    for at, old in reduction.changed_rows():
        row = _reduced(reduction, old)
        if row.lower is not None and row.upper is not None and row.lower > row.upper:
            raise Empty(row.lower_fact and combine([row.premise(1), row.premise(-1)]))
        # An equation keeps both sides or neither, so that it can still be substituted.
        least = None if row.lower is None else reduction.least_sum(row.terms)
        most = None if row.upper is None else reduction.least_sum(row.terms, -1)
        drops_lower = row.lower is None or (least is not None and least >= row.lower)
        drops_upper = row.upper is None or (most is not None and -most <= row.upper)
        if drops_lower and drops_upper:
            reduction.set_row(at, None)
            continue
        if row.lower is not None and row.upper not in (None, row.lower):
            row = replace(row, lower=None, lower_fact=None) if drops_lower else row
            row = replace(row, upper=None, upper_fact=None) if drops_upper else row
        if row is not old:
            reduction.set_row(at, row)
    if fixed := _fixed(reduction, state.costs):
        fact = state.implied(fixed, []) if reduction.is_proving else None
        reduction.shift_costs(fixed, reduction.least_sum(fixed) or 0, fact)


def _fixed(reduction: Reduction, terms: Form) -> Form:
    lower, upper = reduction.lower, reduction.upper
    return {at: each for at, each in terms.items() if lower[at] == upper[at] is not None}


def _reduced(reduction: Reduction, row: ScaledRow) -> ScaledRow:
    fixed = _fixed(reduction, row.terms)
    terms = {at: each for at, each in row.terms.items() if at not in fixed} if fixed else row.terms
    # The sum shares little with any one entry, so the divisor is short from the first step.
    unit = gcd(sum(terms.values()), *terms.values()) or 1
    whole = all(map(reduction.integer.__getitem__, terms))
    fractional = any(side is not None and side.denominator > 1 for side in (row.lower, row.upper))
    if not fixed and unit == 1 and not (whole and fractional):
        return row
    terms = {column: entry // unit for column, entry in terms.items()} if unit > 1 else terms
    new, constant = ScaledRow(terms, None, None, is_cut=row.is_cut), reduction.least_sum(fixed) or 0
    facts = []
    for way, fact in (1, row.lower_fact), (-1, row.upper_fact):
        if fact:
            form = {column: way * entry for column, entry in terms.items()}
            fact = reduction.state.implied(form, [(ratio(1, unit), fact)])
            fact = combine([(1, fact)], rounded=True) if whole and fact.least % 1 else fact
        facts.append(fact)
    new.lower_fact, new.upper_fact = facts
    side: Number
    if row.lower is not None:
        side = ratio(row.lower - constant, unit)
        new.lower = ceil(side) if whole or side.denominator == 1 else side
    if row.upper is not None:
        side = ratio(row.upper - constant, unit)
        new.upper = floor(side) if whole or side.denominator == 1 else side
    return new
