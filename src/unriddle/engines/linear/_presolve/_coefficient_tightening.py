"""Shorten each coefficient of which one step alone would more than satisfy its row.

This is what turns a big M into the least that serves.
"""

from math import ceil

from unriddle.engines.linear._presolve._reduction import Reduction
from unriddle.engines.linear._program import ScaledRow
from unriddle.engines.linear._proof import split, unsplit


def tighten_coefficients(reduction: Reduction) -> None:
    for at, row in reduction.changed_rows():
        sign = 1 if row.upper is None else -1
        if (side := row.side(sign)) is None or row.side(-sign) is not None:
            continue
        if (least := reduction.least_sum(row.terms, sign)) is None:
            continue
        side, integer = sign * side, reduction.integer
        enough = ceil(side - least)
        long = [each for each, entry in row.terms.items() if abs(entry) > enough and integer[each]]
        if not long or enough <= 0:
            continue
        terms = {column: sign * entry for column, entry in row.terms.items()}
        fact, implied = row.lower_fact or row.upper_fact, reduction.state.implied
        for column in long:
            way, excess = 1 if terms[column] > 0 else -1, abs(terms[column]) - enough
            start = int(reduction.least(column, way) or 0)
            terms[column] = way * enough
            side -= excess * start
            if fact:
                stays, steps = cases = split({column: way}, start)
                staying = implied(terms, [(1, fact), (excess, stays)])
                fact = unsplit(cases, staying, implied(terms, [(enough, steps)]))
        reduction.set_row(at, ScaledRow(terms, side, None, fact, is_cut=row.is_cut))
