"""Rid a problem of the directions that cost nothing, along which a tree would branch for ever.

One such direction leaves behind every side that any of them does. Those sides can be dropped, since
enough whole steps along it mend them. Every such direction then runs both ways, so a column that it
moves can be held within one step of zero. What remains has the same optimum, and no such direction.
"""

from dataclasses import replace
from math import gcd, lcm
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._program import Constraint, Form, Program, primitive
from unriddle.engines.linear._lp._solving import solve_linear
from unriddle.engines.linear._problem import Number, Problem, Row, dot, simplest

_MOST_CELLS = 2_000_000  # of the dense matrix whose kernel is needed


class Folded(NamedTuple):
    problem: Problem
    step: list[int]
    dropped: list[Row]  # each with one side

    def unfold(self, values: list[Number]) -> list[Number]:
        """Return a solution of the first problem, of the same cost."""
        step: list[Number] = list(self.step)
        times = max(
            (
                -((dot(terms, values) - (lower or upper or 0)) // dot(terms, step))
                for _, terms, lower, upper in self.dropped
            ),
            default=0,
        )
        return [simplest(value + times * each) for value, each in zip(values, step, strict=True)]


def fold(problem: Problem, budget: Budget) -> Folded | None:
    """Return None if no free direction moves an integer. The relaxation must not be unbounded."""
    columns, width = problem.columns, len(problem.columns)
    is_open = any(each.integer and None in (each.lower, each.upper) for each in columns)
    if not is_open or width * (width + len(problem.rows)) > _MOST_CELLS:
        return None
    bounds = [Row(each.name, {at: 1}, each.lower, each.upper) for at, each in enumerate(columns)]
    limits = [row for row in bounds + problem.rows if row[2:] != (None, None)]
    costs = primitive(problem.costs)[0]
    step = _innermost_direction(limits, costs, width, budget)
    dropped = [row for row in limits if dot(row.terms, list(step))]
    gone = set(map(id, dropped))
    kept = [primitive(row.terms)[0] for row in limits if id(row) not in gone]
    periods = _periods([*kept, costs], [each.integer for each in columns])
    if not any(columns[at].integer for at in periods):
        return None
    columns = [
        column._replace(lower=None, upper=None) if id(bound) in gone else column
        for column, bound in zip(columns, bounds, strict=True)
    ]
    for at, period in periods.items():
        columns[at] = columns[at]._replace(lower=0, upper=period - 1 if columns[at].integer else 0)
    rows = [row for row in problem.rows if id(row) not in gone]
    return Folded(replace(problem, columns=columns, rows=rows), step, dropped)


def _innermost_direction(limits: list[Row], costs: Form, width: int, budget: Budget) -> list[int]:
    """Return a whole direction of no cost that leaves the most sides: each gets a slack up to 1."""
    rows, slacks = [Constraint(costs, 0, 0)], 0
    for _, terms, lower, upper in limits:
        form = primitive(terms)[0]
        if lower is None or upper is None:
            form[width + slacks], slacks = 1 if lower is None else -1, slacks + 1
        rows.append(Constraint(form, None if lower is None else 0, None if upper is None else 0))
    program = Program(
        dict.fromkeys(range(width, width + slacks), -1),
        rows,
        [*[None] * width, *[0] * slacks],
        [*[None] * width, *[1] * slacks],
        [False] * (width + slacks),
    )
    direction = solve_linear(program, budget).values[:width]
    multiple = lcm(*(each.denominator for each in direction))
    return [int(each * multiple) for each in direction]


def _periods(forms: list[Form], integer: list[bool]) -> dict[int, int]:
    """Return, for each vector of the forms' kernel, a column that it alone moves, and how far.

    The vectors are whole on the integer columns, and those of the other columns are zero there.
    """
    from flint import fmpz_mat

    order = sorted(range(len(integer)), key=lambda at: not integer[at])
    kernel, count = fmpz_mat([[form.get(at, 0) for at in order] for form in forms]).nullspace()
    if not count:
        return {}
    periods = {}
    for vector in fmpz_mat(kernel.transpose().tolist()[:count]).rref()[0].tolist():
        place = next(at for at, entry in enumerate(vector) if entry)
        unit = gcd(*map(int, vector[: sum(integer)])) or 1
        periods[order[place]] = abs(int(vector[place])) // unit
    return periods
