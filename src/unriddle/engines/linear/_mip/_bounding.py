"""Find the bounds that columns lack, by linear programming.

A floating-point solver's errors can be charged only to a column that has bounds, so with these a
node seldom needs an exact LP.
"""

from dataclasses import replace

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._program import Constraint, Form, Program
from unriddle.engines.linear._lp._solving import solve_linear
from unriddle.engines.linear._mip._box import Box
from unriddle.engines.linear._mip._goal import Improvement
from unriddle.engines.linear._mip._presolve import Empty, within


def with_bounds(program: Program, goal: Improvement, budget: Budget) -> Program:
    """Return the program with bounds that every solution of use to the goal is within."""
    rows = program.rows
    if goal.ceiling is not None and (goal.cutoff or program.facts is None):
        rows = [*rows, Constraint(program.costs, None, goal.ceiling, None, goal.cutoff)]
    box = Box(replace(program, rows=rows))

    def bound(form: Form) -> list[int]:
        """Bound the columns by the form's least value, or return a direction in which it falls."""
        vertex = solve_linear(replace(within(program, box), rows=rows, costs=form), budget)
        if vertex.status == "unbounded":
            return vertex.direction
        target = form if vertex.status == "optimal" else {}
        fact = None if box.facts is None else box.dual_fact(target, vertex.duals, vertex.scale)
        if not target:
            raise Empty(fact)
        if not (box.enforce(form, 1, vertex.cost, fact) and box.propagate(budget)):
            raise Empty(box.reason)
        return []

    for column in range(len(program.lower)):
        for way in 1, -1:
            if box.span(column) == (None, None):
                bound({column: way})
    # Columns that can go only one way cannot cancel, so one LP on their sum serves them all.
    spans = enumerate(zip(box.lower, box.upper, strict=True))
    form = {at: (lower is None) - (upper is None) for at, (lower, upper) in spans}
    while (form := {at: way for at, way in form.items() if way}) and (direction := bound(form)):
        form = {at: way for at, way in form.items() if not direction[at]}
    return within(program, box)
