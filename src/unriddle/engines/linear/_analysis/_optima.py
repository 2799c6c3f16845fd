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
from unriddle.engines.linear._problem import (
    Number,
    Outcome,
    Problem,
    Row,
    Vector,
    dot,
    simplest,
    within,
)
from unriddle.engines.linear._program import Form, Program, ScaledRow, Side, scale
from unriddle.engines.linear._solve._check import Checker, WrongAnswer, as_vector
from unriddle.engines.linear._solve._disjunctions import Relaxation, disjunctions
from unriddle.engines.linear._solve._solver import Solver

_TRIAL = 100_000_000  # work that the tree gets, on a problem that suits the lattice search
_PLENTY = 300  # solutions in that trial, from which the tree goes on


def endless_ray(
    problem: Problem, outcome: Outcome, budget: Budget
) -> tuple[list[Number], list[Number]] | None:
    """Return an optimal solution, and a step that keeps it so for ever and moves an integer."""
    open_columns = {
        at: (lower is not None) - (upper is not None)
        for at, (_, lower, upper, integer) in enumerate(problem.columns)
        if integer and None in (lower, upper)
    }
    if outcome.status != "optimal" or not outcome.values or not open_columns:
        return None
    # Columns that can go only one way cannot cancel in a sum; each free one is tried both ways.
    trials: list[Form] = [{at: -way for at, way in open_columns.items() if way}]
    trials += [{at: sign} for at, way in open_columns.items() if not way for sign in (1, -1)]
    if problem.conditions:
        for costs in filter(None, trials):
            found = Solver().solve(replace(_held(problem, outcome.values), costs={**costs}), budget)
            if found.values and found.direction:
                return found.values, found.direction
        return None
    program, lp = scale(problem, budget), LinearProgram()
    rows = [ScaledRow(row.terms, _zero(row.lower), _zero(row.upper)) for row in program.rows]
    cone = replace(
        program,
        rows=[*rows, ScaledRow(program.costs, 0, 0)],
        lower=list(map(_zero, program.lower)),
        upper=list(map(_zero, program.upper)),
    )
    for costs in filter(None, trials):
        if direction := lp.solve(replace(cone, costs=costs), budget).direction:
            if not Checker(problem).admits(Vector(direction, 0)):
                raise WrongAnswer("its direction leaves the solutions")
            return outcome.values, Vector(direction).listed(len(problem.columns))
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
    elif ray := endless_ray(problem, outcome, budget):
        for times in count():
            budget.check()
            yield [simplest(value + times * each) for value, each in zip(*ray, strict=True)]
    else:
        checker, program = Checker(problem), scale(problem, budget)
        if plain := _without_conditions(problem, values, budget):
            solutions = optimal_solutions(plain, outcome, budget)
        elif problem.conditions:
            solutions = _by_solves(problem, values, budget)
        elif _suits_lattice(problem, program, values, budget):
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
    return lattice.solutions(_held(problem, values), budget)


def _held(problem: Problem, values: list[Number]) -> Problem:
    """Return the problem, to be made least, whose solutions are as good as this one."""
    best = dot(problem.costs, values)
    return replace(
        problem, rows=[*problem.rows, Row("", problem.costs, best, best)], maximize=False
    )


def _without_conditions(problem: Problem, values: list[Number], budget: Budget) -> Problem | None:
    """Return a problem with the same columns and optima, if rows can state all the conditions."""
    if not problem.conditions:
        return None
    choices, cost = (
        disjunctions(problem, scale(problem, budget)),
        Checker(problem).cost(as_vector(values)),
    )
    stated = Relaxation(scale(problem.relaxed(), budget), choices, cost, budget)
    return None if stated.open or len(stated.problem.columns) > len(values) else stated.problem


def _by_solves(problem: Problem, values: list[Number], budget: Budget) -> Iterator[list[Number]]:
    """Each solution splits the rest by the first integer that differs, and by which way it does."""
    held, columns = replace(_held(problem, values), costs={}), problem.relaxed().columns
    integers = [at for at, column in enumerate(columns) if column.integer]
    waiting, solver = [(values, held.rows, 0)], Solver()
    while waiting:
        values, rows, first = waiting.pop()
        yield values
        for place, at in enumerate(integers[first:], first):
            for way in (w for w in (-1, 1) if within(values[at] + w, *columns[at][1:3])):
                other = [*rows, Row("", {at: way}, way * values[at] + 1, None)]
                if found := solver.solve(replace(held, rows=other), budget).values:
                    waiting.append((found, other, place))
            rows = [*rows, Row("", {at: 1}, values[at], values[at])]


def count_optimal(
    problem: Problem, outcome: Outcome, budget: Budget, note: Callable[[int], object] = int
) -> int:
    """Count the optimal solutions, which must not be endless. `note` is told how many are known."""
    values, program, product = outcome.values or [], scale(problem, budget), 1
    if plain := _without_conditions(problem, values, budget):
        return count_optimal(plain, outcome, budget, note)
    if problem.conditions or _suits_lattice(problem, program, values, budget):
        listing = _by_solves if problem.conditions else _by_lattice
        for product, _ in enumerate(listing(problem, values, budget), 1):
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
        finally:  # at a limit, the first optimum is known though it may not be counted yet
            note(product := product * max(1, found + enumeration.counted))
        if not found + enumeration.counted:
            raise WrongAnswer("its count leaves out the optimum that it found")
    return product
