"""Rid a program of the directions that cost nothing, along which a tree would branch for ever.

One such direction leaves behind every side that any of them does. Those sides can be dropped, since
enough whole steps along it mend them. Every such direction then runs both ways, so a column that it
moves can be held within one step of zero. What remains has the same optimum, and no such direction.
"""

from collections import Counter
from functools import partial
from math import gcd

from unriddle._base.limits import Budget
from unriddle.engines.linear._algebra._exact_solve import ExactFactors
from unriddle.engines.linear._lp._linear_program import solve_linear
from unriddle.engines.linear._presolve._reduction import Reduction
from unriddle.engines.linear._problem import Number, dot, simplest
from unriddle.engines.linear._program import Form, Program, ScaledRow

_MOST_CELLS = 2_000_000  # of the matrix whose kernel is needed, since that may be dense


def remove_free_directions(reduction: Reduction) -> None:
    lower, upper, integer = reduction.lower, reduction.upper, reduction.integer
    columns, costs = reduction.program().columns_in_use(), reduction.state.costs
    if len(columns) * (len(columns) + len(reduction.rows)) > _MOST_CELLS:
        return
    limits = {~at: ScaledRow({at: 1}, lower[at], upper[at]) for at in columns} | reduction.rows
    limits = {at: row for at, row in limits.items() if (row.lower, row.upper) != (None, None)}
    step = _innermost_direction(list(limits.values()), reduction)
    dropped = {at: row for at, row in limits.items() if dot(row.terms, step)}
    kept = [row.terms for at, row in limits.items() if at not in dropped]
    periods = _periods([*kept, costs], columns, integer, reduction.budget)
    if not any(integer[at] for at in periods):
        return
    for at in dropped:
        if at < 0:
            lower[~at] = upper[~at] = None
        else:
            reduction.set_row(at, None)
    for at, period in periods.items():
        lower[at], upper[at] = 0, period - 1 if integer[at] else 0
    reduction.news.update(reduction.rows)
    reduction.stack.append(partial(_restore, step, list(dropped.values())))


def _restore(step: list[Number], dropped: list[ScaledRow], values: list[Number]) -> None:
    gaps = ((dot(row.terms, values) - (row.lower or row.upper or 0), row) for row in dropped)
    times = max((-(gap // dot(row.terms, step)) for gap, row in gaps), default=0)
    values[:] = (simplest(value + times * each) for value, each in zip(values, step, strict=True))


def _innermost_direction(limits: list[ScaledRow], reduction: Reduction) -> list[Number]:
    """Return a whole direction of no cost that leaves the most sides: each gets a slack up to 1."""
    rows, width, slacks = [ScaledRow(reduction.state.costs, 0, 0)], len(reduction.lower), 0
    for row in limits:
        form, lower, upper = row.terms, row.lower, row.upper
        if lower is None or upper is None:
            form, slacks = form | {width + slacks: 1 if lower is None else -1}, slacks + 1
        rows.append(ScaledRow(form, None if lower is None else 0, None if upper is None else 0))
    program = Program(
        dict.fromkeys(range(width, width + slacks), -1),
        rows,
        [*[None] * width, *[0] * slacks],
        [*[None] * width, *[1] * slacks],
        [False] * (width + slacks),
    )
    direction = solve_linear(program, reduction.budget).point.numerators
    return [direction.get(at, 0) for at in range(width)]


def _periods(
    forms: list[Form], columns: list[int], integer: list[bool], budget: Budget
) -> dict[int, int]:
    """Return, for each vector of the forms' kernel, a column that it alone moves, and how far.

    The vectors are whole on the integer columns, and those of the other columns are zero there.
    The factors' rank is found modulo a prime: if that was too low, there are no periods.
    """
    reals = [at for at in columns if not integer[at]]
    factors = ExactFactors(dict(enumerate(forms)), reals, budget)
    pivots, wholes = set(factors.columns), {}
    periods = dict.fromkeys(set(reals) - pivots, 0)
    for row in sorted(set(range(len(forms))) - set(factors.rows)):
        targets = {at: -entry for at, entry in forms[row].items() if at in pivots}
        weights, own = factors.solve(targets, transposed=True) if targets else ({}, 1)
        total = Counter[int]()
        for other, weight in (weights | {row: own}).items():
            total.update({at: weight * entry for at, entry in forms[other].items()})
        wholes[row] = {at: entry for at, entry in total.items() if entry}
        if not all(integer[at] for at in wholes[row]):
            return {}
    factors = ExactFactors(wholes, [at for at in columns if integer[at]], budget)
    for at in sorted(set(columns) - set(reals) - set(factors.columns)):
        budget.check()
        targets = {row: -wholes[row][at] for row in factors.rows if at in wholes[row]}
        vector, own = factors.solve(targets) if targets else ({}, 1)
        vector = vector | {at: own}
        if any(sum(x * vector.get(at, 0) for at, x in form.items()) for form in wholes.values()):
            return {}
        periods[at] = abs(own) // gcd(*vector.values())
    return periods
