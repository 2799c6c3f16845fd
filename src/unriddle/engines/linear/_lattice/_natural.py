"""Give a problem in whole numbers to `least_natural`, as equations over natural numbers."""

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._search import least_natural
from unriddle.engines.linear._problem import Number, Outcome, Problem, Row, Terms, dot
from unriddle.engines.linear._results import Infeasible, Solution


def minimise(problem: Problem, known: Outcome, budget: Budget) -> None:
    """Record the least solution if there is one, or at a limit the best so far and a bound."""
    bases: list[Number] = []
    parts: list[tuple[int, int]] = []  # a column is its base plus natural parts, with signs
    rows = list(problem.rows)
    for at, (name, low, high, _) in enumerate(problem.columns):
        bases.append((high or 0) if low is None else low)
        if low is None:
            parts += [(at, -1), (at, 1)] if high is None else [(at, -1)]
        elif low != high:
            parts.append((at, 1))
            rows.append(Row(name, {at: 1}, None, high))
    equations: list[tuple[Terms, Number, int]] = []  # with the sign of a slack
    for _, terms, low, high in rows:
        sides = [(low, 0)] if low == high else [(low, -1), (high, 1)]
        equations += [(terms, side, sign) for side, sign in sides if side is not None]
    slacks = [at for at, (_, _, sign) in enumerate(equations) if sign]
    budget.hold(16 * len(equations) * (len(parts) + len(slacks)), "the equations")

    def in_parts(terms: Terms, index: int = -1, sign: int = 0) -> list[int]:
        row = [way * int(terms.get(column, 0)) for column, way in parts]
        return row + [sign * (each == index) for each in slacks]

    def record(solution: Solution) -> None:
        values = bases[:]
        for (column, sign), value in zip(parts, solution.x, strict=False):
            values[column] += sign * value
        cost = dot(problem.costs, values)
        if known.objective is None or cost < known.objective:
            known.values, known.objective = values, cost

    matrix = [in_parts(terms, at, sign) for at, (terms, _, sign) in enumerate(equations)]
    targets = [int(side - dot(terms, bases)) for terms, side, _ in equations]
    try:
        record(least_natural(in_parts(problem.costs), matrix, targets, budget))
    except Infeasible:
        return
    except LimitError as error:
        if error.partial.best:
            record(error.partial.best)
        if error.partial.bound is not None:
            known.bound = error.partial.bound + dot(problem.costs, bases)
        raise
