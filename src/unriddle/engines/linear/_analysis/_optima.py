"""Every optimal solution: one for each assignment of the integer columns."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _models as lattice
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._mip._enumeration import Enumeration
from unriddle.engines.linear._mip._parts import independent_parts
from unriddle.engines.linear._presolve import Presolver
from unriddle.engines.linear._problem import Number, Outcome, Problem, Row, Vector, dot, simplest
from unriddle.engines.linear._program import Form, Program, ScaledRow, Side, scale
from unriddle.engines.linear._solve._check import Checker, WrongAnswer, as_vector

_TRIAL = 100_000_000  # work that the tree gets, on a problem that suits the lattice search
_PLENTY = 300  # solutions in that trial, from which the tree goes on


def endless_direction(problem: Problem, outcome: Outcome, budget: Budget) -> list[Number] | None:
    """Return a step from one optimal solution to another, for ever, that moves an integer."""
    open_columns = {
        at: (lower is not None) - (upper is not None)
        for at, (_, lower, upper, integer) in enumerate(problem.columns)
        if integer and None in (lower, upper)
    }
    if outcome.status != "optimal" or not open_columns:
        return None
    program, lp = scale(problem, budget), LinearProgram()
    rows = [ScaledRow(row.terms, _zero(row.lower), _zero(row.upper)) for row in program.rows]
    cone = replace(
        program,
        rows=[*rows, ScaledRow(program.costs, 0, 0)],
        lower=list(map(_zero, program.lower)),
        upper=list(map(_zero, program.upper)),
    )
    # Columns that can go only one way cannot cancel in a sum; each free one is tried both ways.
    trials: list[Form] = [{at: -way for at, way in open_columns.items() if way}]
    trials += [{at: sign} for at, way in open_columns.items() if not way for sign in (1, -1)]
    for costs in filter(None, trials):
        if direction := lp.solve(replace(cone, costs=costs), budget).direction:
            if not Checker(problem).admits(Vector(direction, 0)):
                raise WrongAnswer("its direction leaves the solutions")
            return Vector(direction).listed(len(problem.columns))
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
        checker, program = Checker(problem), scale(problem, budget)
        if _suits_lattice(problem, program, values, budget):
            solutions = _by_lattice(problem, values, budget)
        else:
            steps = Enumeration(program, values, budget, only_counts=False).steps()
            solutions = (solution for found in steps for solution in found)
        cost = checker.cost(as_vector(values))
        for found, solution in enumerate(solutions, 1):
            if checker.require_solution(as_vector(solution)) != cost:
                raise WrongAnswer("a solution that it lists is not optimal")
            budget.progress = "listing", found, None, "solutions"
            yield solution


def _suits_lattice(
    problem: Problem, program: Program, values: list[Number], budget: Budget
) -> bool:
    if not all(program.integer) or lattice.suitability(problem) != "good":
        return False
    trial, found = Enumeration(program, values, budget, only_counts=True, enough=_PLENTY), 0
    for solutions in trial.steps():
        if (found := found + len(solutions)) + trial.counted >= _PLENTY or trial.work > _TRIAL:
            return found + trial.counted < _PLENTY
    return False


def _by_lattice(problem: Problem, values: list[Number], budget: Budget) -> Iterator[list[Number]]:
    best = dot(problem.costs, values)
    rows = [*problem.rows, Row("objective", problem.costs, best, best)]
    return lattice.solutions(replace(problem, rows=rows), budget)


def count_optimal(
    problem: Problem, outcome: Outcome, budget: Budget, note: Callable[[int], object] = int
) -> int:
    """Count the optimal solutions, which must not be endless. `note` is told how many are known."""
    values, program, product = outcome.values or [], scale(problem, budget), 1
    if _suits_lattice(problem, program, values, budget):
        for product, _ in enumerate(_by_lattice(problem, values, budget), 1):
            note(product)
        return product
    for columns, part in independent_parts(Presolver(budget, keep_optima=True).presolve(program)):
        if not part.rows:
            product *= 1 if part.costs else int((part.upper[0] or 0) - (part.lower[0] or 0)) + 1
            continue
        enumeration = Enumeration(part, [values[at] for at in columns], budget, only_counts=True)
        found = 0
        try:
            for solutions in enumeration.steps():
                found += len(solutions)
        finally:
            note(product := product * max(1, found + enumeration.counted))
    return product
