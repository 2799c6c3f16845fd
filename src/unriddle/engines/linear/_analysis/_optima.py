"""Every optimal solution: one for each assignment of the integer columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _models as lattice
from unriddle.engines.linear._lp._program import Constraint, Form, Side, scale
from unriddle.engines.linear._lp._solving import solve_linear
from unriddle.engines.linear._mip._goal import Enumeration
from unriddle.engines.linear._mip._presolve import with_implied_integers
from unriddle.engines.linear._mip._search import Search
from unriddle.engines.linear._problem import Number, Outcome, Problem, Row, dot, simplest


def endless_direction(problem: Problem, outcome: Outcome, budget: Budget) -> list[Number] | None:
    """Return a step from one optimal solution to another, for ever, that moves an integer."""
    open_columns = {
        at: (lower is not None) - (upper is not None)
        for at, (_, lower, upper, integer) in enumerate(problem.columns)
        if integer and None in (lower, upper)
    }
    if outcome.status != "optimal" or not open_columns:
        return None
    program = scale(problem, budget).program
    rows = [Constraint(row.terms, _zero(row.lower), _zero(row.upper)) for row in program.rows]
    cone = replace(
        program,
        rows=[*rows, Constraint(program.costs, 0, 0)],
        lower=list(map(_zero, program.lower)),
        upper=list(map(_zero, program.upper)),
    )
    # Columns that can go only one way cannot cancel in a sum; each free one is tried both ways.
    trials: list[Form] = [{at: -way for at, way in open_columns.items() if way}]
    trials += [{at: sign} for at, way in open_columns.items() if not way for sign in (1, -1)]
    for costs in filter(None, trials):
        if direction := solve_linear(replace(cone, costs=costs), budget).direction:
            return list(direction)
    return None


def _zero(side: Side) -> Side:
    return None if side is None else 0


def optimal_solutions(problem: Problem, outcome: Outcome, budget: Budget) -> Iterator[list[Number]]:
    """Yield the optimal solutions. If they are endless, yield those along one line."""
    values = outcome.values
    if outcome.status != "optimal" or values is None:
        return
    if not any(column.integer for column in problem.columns):
        yield values
    elif step := endless_direction(problem, outcome, budget):
        for times in count():
            budget.check()
            yield [simplest(value + times * each) for value, each in zip(values, step, strict=True)]
    else:
        for found, solution in enumerate(_finitely_many(problem, values, budget), 1):
            budget.progress = "listing", found, None, "solutions"
            yield solution


def _finitely_many(
    problem: Problem, values: list[Number], budget: Budget
) -> Iterator[list[Number]]:
    best = dot(problem.costs, values)
    if all(column.integer for column in problem.columns) and lattice.prospects(problem) == "good":
        rows = [*problem.rows, Row("objective", problem.costs, best, best)]
        yield from lattice.solutions(replace(problem, rows=rows), budget)
        return
    program = with_implied_integers(scale(problem, budget).program)
    goal = Enumeration(program, cost := dot(dict(program.costs), values))
    bounded = replace(program, rows=[*program.rows, Constraint(program.costs, None, cost)])
    for _ in Search(bounded, goal, budget).steps():
        budget.check()
        while goal.found:
            yield goal.found.pop()


def count_optimal(problem: Problem, outcome: Outcome, budget: Budget) -> int:
    """Count the optimal solutions, which must not be endless."""
    return sum(1 for _ in optimal_solutions(problem, outcome, budget))
