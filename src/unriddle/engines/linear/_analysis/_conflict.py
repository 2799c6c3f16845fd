"""Find rows that cannot all hold, with none to spare: an irreducible infeasible set."""

from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import Outcome, Problem, Row
from unriddle.engines.linear._solve._solver import Solver


def narrow_conflict(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    """Leave rows out of `outcome.conflict`, in ever shorter runs, while the rest stay infeasible.

    It is a conflict throughout, so a limit loses only the promise that no row is spare.
    """
    if outcome.conflict is None:
        outcome.conflict = list(range(len(problem.rows)))
        linear = [column._replace(integer=False) for column in problem.columns]
        proof = _refutation(Problem(linear, problem.rows), outcome.conflict, budget)
        outcome.conflict = outcome.conflict if proof is None else proof
    needed: list[int] = []
    run = 1 if len(outcome.conflict) < len(problem.rows) else len(problem.rows) // 2
    while untried := [row for row in outcome.conflict if row not in needed]:
        budget.tick("finding the conflict", len(needed), None, "rows")
        run = max(1, min(run, len(untried) // 2))
        rest = _refutation(problem, sorted(needed + untried[run:]), budget)
        if rest is not None:
            outcome.conflict, run = rest, 2 * run
        elif run > 1:
            run //= 2
        else:
            needed.append(untried[0])
    outcome.conflict_is_minimal = True


def _refutation(problem: Problem, rows: list[int], budget: Budget) -> list[int] | None:
    """Return some of these rows that cannot all hold, or None if they can."""
    kept = [problem.rows[row] for row in rows]
    used = {column for row in kept for column in row.terms}
    columns = [
        at
        for at, (_, lower, upper, integer) in enumerate(problem.columns)
        if at in used
        or (lower is not None and upper is not None and (upper // 1 if integer else upper) < lower)
    ]
    place = {column: at for at, column in enumerate(columns)}
    part = Problem(
        [problem.columns[column] for column in columns],
        [
            Row(name, {place[column]: entry for column, entry in terms.items()}, lower, upper)
            for name, terms, lower, upper in kept
        ],
    )
    outcome = Solver().solve(part, budget)
    if outcome.status != "infeasible":
        return None
    return rows if outcome.conflict is None else [rows[row] for row in outcome.conflict]
