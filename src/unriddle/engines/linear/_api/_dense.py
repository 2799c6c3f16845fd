"""`minimize` and `relax`, which take dense rows of integers.

`minimize` begins with the lattice search alone, which settles most small programs before the rest
of the optimiser could be imported. Its head start is counted in work, so it always ends alike.
"""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from math import ceil, isinf
from typing import NamedTuple

from unriddle._base.errors import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear._algebra._checking import equations, integer, integers, require_length
from unriddle.engines.linear._lattice import _natural
from unriddle.engines.linear._lattice._points import no_solution, solve_equations
from unriddle.engines.linear._problem import Column, Outcome, Problem, Row, Terms
from unriddle.engines.linear._results import Infeasible, Partial, Solution, Unbounded
from unriddle.engines.linear._solve._check import Checker, as_vector

Bounds = Iterable[tuple[int | None, int | None]]
Inequalities = Iterable[tuple[Iterable[int], int]]

_CELL_UPDATES = 4_000_000  # of the head start: at most some tenths of a second
_FEW_EQUATIONS = 60  # with nothing else, the lattice search has the edge however long it takes
_NO_FRACTIONS = "no non-negative solution: each rational solution has a negative value"


class _Overdue(LimitError):
    pass


class _HeadStart(Budget):
    """A caller's budget, which also ends after some pivots on a tableau of this size."""

    def __init__(self, budget: Budget, cells: int) -> None:
        super().__init__(None, budget.memory_limit)
        self._budget, self._pivots = budget, _CELL_UPDATES // max(1, cells)

    def check(self) -> None:
        self._budget.check()
        if self.work > self._pivots:
            raise _Overdue("the head start is used up")


class Relaxation(NamedTuple):
    """A least solution when fractions are allowed."""

    x: tuple[Fraction, ...]
    cost: Fraction


def minimize(
    costs: Iterable[int],
    rows: Iterable[Iterable[int]] = (),
    targets: Iterable[int] = (),
    *,
    bounds: Bounds | None = None,
    at_most: Inequalities = (),
    at_least: Inequalities = (),
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Solution:
    """Return the integers x with the least costs . x for which rows . x = targets.

    All numbers are integers, of any sign and size, and the answer is proved. Each x is at least 0,
    unless `bounds` gives an inclusive (lowest, highest) for each, with None for no bound.
    `at_most` and `at_least` hold further (row, target) pairs.

    Raises Infeasible, Unbounded, or InputError for bad arguments. It ends on every input, in a
    time that is exponential at worst in the number of variables. After `time_limit` seconds (60 by
    default, 0 for no limit) or at `memory_limit` bytes it raises LimitError with a Partial.

    >>> minimize([3, 1], [[94, 22], [34, 67]], [8400, 5400])
    Solution(x=(80, 40), cost=280)
    >>> minimize([-5, -4], at_most=[([6, 4], 25)], bounds=[(0, 3), (0, 4)])
    Solution(x=(2, 3), cost=-22)
    """
    budget = open_ended_budget(time_limit, memory_limit)
    problem, known = _problem(costs, rows, targets, bounds, at_most, at_least, True), Outcome()
    height = len(problem.rows) + sum(each.upper is not None for each in problem.columns)
    is_plain = height <= _FEW_EQUATIONS and all(row.lower is not None for row in problem.rows)
    is_plain &= all(None in each[1:3] for each in problem.columns)
    try:
        with suppress(_Overdue):
            cells = height * (len(problem.columns) + height)
            _natural.minimise(problem, known, budget if is_plain else _HeadStart(budget, cells))
            known.status = "infeasible" if known.values is None else "optimal"
        if known.status == "unknown":
            known = _solved(problem, known, budget)
        elif known.values is not None:
            Checker(problem).require_solution(as_vector(known.values))
        if known.status == "infeasible":
            raise _why_infeasible(problem, bounds is not None, budget)
    except LimitError as error:
        outcomes = [each for each in (known, error.partial) if isinstance(each, Outcome)]
        best = None if outcomes[-1].objective is None else _solution(outcomes[-1])
        least = max((ceil(each.bound) for each in outcomes if each.bound is not None), default=None)
        error.partial = Partial(best, least)
        raise
    return _solution(known)


def _solution(outcome: Outcome) -> Solution:
    return Solution(tuple(map(int, outcome.values or ())), int(outcome.objective or 0))


def relax(
    costs: Iterable[int],
    rows: Iterable[Iterable[int]] = (),
    targets: Iterable[int] = (),
    *,
    bounds: Bounds | None = None,
    at_most: Inequalities = (),
    at_least: Inequalities = (),
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Relaxation:
    """Solve the linear relaxation: take the arguments of `minimize`, but allow fractions.

    The result is a vertex, if each variable has a bound. A LimitError has no partial result.

    >>> best = relax([1, 1, 1], [[1, 1, 0], [1, 0, 1], [0, 1, 1]], [1, 1, 1])
    >>> print(*best.x, "cost", best.cost)
    1/2 1/2 1/2 cost 3/2
    """
    budget = open_ended_budget(time_limit, memory_limit)
    problem = _problem(costs, rows, targets, bounds, at_most, at_least, False)
    try:
        outcome = _solved(problem, Outcome(), budget)
    except LimitError as error:
        error.partial = None
        raise
    if outcome.status == "infeasible":
        raise _why_infeasible(problem, bounds is not None, budget)
    return Relaxation(tuple(map(Fraction, outcome.values or ())), Fraction(outcome.objective or 0))


def _solved(problem: Problem, known: Outcome, budget: Budget) -> Outcome:
    from unriddle.engines.linear._solve._solver import Options, Solver

    outcome = Solver().solve(problem, budget, Options(start=known.values))
    if outcome.status == "unbounded":
        raise Unbounded("the cost has no lower bound")
    return outcome


def _why_infeasible(problem: Problem, has_bounds: bool, budget: Budget) -> Infeasible:
    """Name the first sort of solution that the equations lack."""
    width, equal = len(problem.columns), [row for row in problem.rows if row.lower is not None]
    matrix = [[int(row.terms.get(at, 0)) for at in range(width)] for row in equal]
    tableau = solve_equations([0] * width, matrix, [int(row.lower or 0) for row in equal], budget)
    is_whole = any(column.integer for column in problem.columns)
    error = no_solution(tableau) if is_whole else Infeasible("non-negative", _NO_FRACTIONS)
    if error.kind == "non-negative" and (has_bounds or len(equal) < len(problem.rows)):
        return Infeasible(error.kind, "no solution keeps within the bounds and inequalities")
    return error


def _problem(
    costs: Iterable[int],
    rows: Iterable[Iterable[int]],
    targets: Iterable[int],
    bounds: Bounds | None,
    at_most: Inequalities,
    at_least: Inequalities,
    is_whole: bool,
) -> Problem:
    prices = integers(costs, "costs")
    matrix, wanted = equations(rows, targets, count := len(prices))
    limits = _inequalities(at_most, "at_most", 1, count) + _inequalities(
        at_least, "at_least", -1, count
    )
    return Problem(
        [Column(f"x{at}", *ends, is_whole) for at, ends in enumerate(_bounds(bounds, count))],
        [Row("", _terms(row), side, side) for row, side in zip(matrix, wanted, strict=True)]
        + [Row("", _terms(row), None, most) for row, most in limits],
        _terms(prices),
    )


def _terms(row: list[int]) -> Terms:
    return {at: weight for at, weight in enumerate(row) if weight}


def _bounds(bounds: Bounds | None, count: int) -> list[tuple[int | None, int | None]]:
    if bounds is None:
        return [(0, None)] * count
    try:
        pairs = [(low, high) for low, high in bounds]
    except (TypeError, ValueError):
        raise InputError("bounds must hold a (lowest, highest) pair for each variable") from None
    require_length(pairs, count, "bounds", "variable")
    return [(_bound(low), _bound(high)) for low, high in pairs]


def _bound(value: int | None) -> int | None:
    if isinstance(value, float) and isinf(value):
        raise InputError(f"bounds must hold integers, not {value}; use None for no bound")
    return None if value is None else integer(value, "bounds")


def _inequalities(
    given: Inequalities, name: str, sign: int, count: int
) -> list[tuple[list[int], int]]:
    """Return checked inequalities, each turned to mean row . x <= target."""
    try:
        pairs = [(row, target) for row, target in given]
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold (row, target) pairs") from None
    turned = []
    for row, target in pairs:
        entries = [sign * entry for entry in integers(row, f"a row of {name}")]
        require_length(entries, count, f"a row of {name}", "variable")
        turned.append((entries, sign * integer(target, name)))
    return turned
