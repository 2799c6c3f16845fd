"""Give a row of integers the other side that the whole relaxation implies, for propagation.

With n queens on n ranks that hold at most one each, every rank holds at least one.
"""

from dataclasses import replace
from math import ceil

from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._presolve._reduction import Reduction
from unriddle.engines.linear._problem import Vector

_MOST_WORK = 200_000_000


def find_implied_sides(reduction: Reduction) -> None:
    program, lp, points = reduction.program(), LinearProgram(), list[Vector]()
    for at, row in list(reduction.rows.items()):
        sign = 1 if row.lower is None else -1
        if row.side(sign) is not None or not all(map(reduction.integer.__getitem__, row.terms)):
            continue
        form, least = (
            {k: sign * x for k, x in row.terms.items()},
            reduction.least_sum(row.terms, sign),
        )
        if least is None or any(
            sum(form.get(k, 0) * x for k, x in values.items()) <= least * scale
            for values, scale in points
        ):
            continue
        vertex = lp.solve(replace(program, costs=form), reduction.budget)
        if vertex.status != "optimal" or lp.work > _MOST_WORK:
            return
        points.append(vertex.point)
        if vertex.cost > least:
            side = sign * ceil(vertex.cost)
            reduction.set_row(
                at, replace(row, lower=side) if sign > 0 else replace(row, upper=side)
            )
