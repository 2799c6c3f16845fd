"""Find the bounds that columns lack, by linear programming.

A floating-point solver's errors can be charged only to a column that has bounds, so with these a
node seldom needs an exact LP.
"""

from dataclasses import replace

from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._presolve._propagation import enforce
from unriddle.engines.linear._presolve._reduction import Empty, Reduction
from unriddle.engines.linear._program import Form


def find_missing_bounds(reduction: Reduction) -> None:
    lp, lower, upper = LinearProgram(), reduction.lower, reduction.upper

    def bound(form: Form) -> Form:
        """Bound the columns by the form's least value, or return a direction in which it falls."""
        program = replace(reduction.program(), costs=form)
        vertex = lp.solve(program, reduction.budget)
        if vertex.status != "unbounded":
            target = form if vertex.status == "optimal" else {}
            fact = program.dual_fact(target, vertex.duals) if reduction.is_proving else None
            if not target:
                raise Empty(fact)
            enforce(reduction, form, 1, vertex.cost, fact)
        return vertex.direction

    columns = reduction.program().columns_in_use()
    for column in columns:
        for way in 1, -1:
            if lower[column] is upper[column] is None:
                bound({column: way})
    # Columns that can go only one way cannot cancel, so one LP on their sum serves them all.
    form = {at: (lower[at] is None) - (upper[at] is None) for at in columns}
    while (form := {at: way for at, way in form.items() if way}) and (direction := bound(form)):
        form = {at: way for at, way in form.items() if at not in direction}
