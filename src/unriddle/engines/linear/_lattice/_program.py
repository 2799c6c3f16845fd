"""A caller's program, with its bounds and inequalities, as equations over natural numbers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, isinf
from operator import mul
from typing import NamedTuple, TypeVar

from unriddle._base.errors import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear._api._checking import equations, integer, integers, require_length
from unriddle.engines.linear._lattice._handover import HeadStart, Overdue, decided
from unriddle.engines.linear._lattice._points import no_solution, solve_equations
from unriddle.engines.linear._lattice._search import least_natural
from unriddle.engines.linear._problem import Column, Number, Outcome, Problem, Row, Terms
from unriddle.engines.linear._results import Infeasible, Partial, Solution, Unbounded

Bounds = Iterable[tuple[int | None, int | None]]
Inequalities = Iterable[tuple[Iterable[int], int]]
_Number = TypeVar("_Number", int, Fraction)

_FEW_EQUATIONS = 60
_NO_FRACTIONS = "no non-negative solution: each rational solution has a negative value"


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
    try:
        program = _Program(costs, rows, targets, bounds, at_most, at_least, budget)
    except LimitError as error:
        error.partial = Partial(None, None)
        raise
    try:
        first = budget if program.is_few_equations else program.head_start()
        return program.solution(least_natural(*program.standard_form, first))
    except Infeasible as error:
        raise program.reworded(error) from None
    except Overdue as overdue:
        known = program.partial(overdue.partial)
    except LimitError as error:
        error.partial = program.partial(error.partial)
        raise
    try:
        outcome = program.optimum(integer=True)
    except LimitError as error:
        error.partial = _merged(known, error.partial or Outcome())
        raise
    return _solution(outcome)


def _solution(outcome: Outcome) -> Solution:
    return Solution(tuple(map(int, outcome.values or ())), int(outcome.objective or 0))


def _merged(known: Partial, outcome: Outcome) -> Partial:
    """Return the better solution and the higher bound."""
    solutions = [known.best, None if outcome.objective is None else _solution(outcome)]
    best = min(filter(None, solutions), key=lambda each: each.cost, default=None)
    bounds = [ceil(each) for each in (known.bound, outcome.bound) if each is not None]
    return Partial(best, max(bounds, default=None))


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
    """Do as `minimize`, but allow fractions: solve the linear relaxation by an exact simplex.

    The result is a vertex, if each variable has a bound. A LimitError has no partial result.

    >>> best = relax([1, 1, 1], [[1, 1, 0], [1, 0, 1], [0, 1, 1]], [1, 1, 1])
    >>> print(*best.x, "cost", best.cost)
    1/2 1/2 1/2 cost 3/2
    """
    budget = open_ended_budget(time_limit, memory_limit)
    program = _Program(costs, rows, targets, bounds, at_most, at_least, budget)
    try:
        values = _vertex(program)
    except Overdue:
        values = program.optimum(integer=False).values or []
    x = tuple(map(Fraction, values))
    return Relaxation(x, Fraction(sum(map(mul, program.costs, x))))


def _vertex(program: "_Program") -> list[Number]:
    tableau = solve_equations(*program.standard_form, program.head_start())
    if not tableau.restore():
        raise program.reworded(Infeasible("non-negative", _NO_FRACTIONS))
    if not tableau.maximise():
        raise Unbounded("the cost has no lower bound")
    scale = tableau.determinant
    values = tableau.values(len(program.standard_form[0]), scale)
    return program.variables([Fraction(value, scale) for value in values])


class _Program:
    """Each variable is a base value plus or minus natural parts; each inequality gets a slack."""

    def __init__(
        self,
        costs: Iterable[int],
        rows: Iterable[Iterable[int]],
        targets: Iterable[int],
        bounds: Bounds | None,
        at_most: Inequalities,
        at_least: Inequalities,
        budget: Budget,
    ) -> None:
        self.costs = integers(costs, "costs")
        count = len(self.costs)
        matrix, wanted = equations(rows, targets, count)
        self._bases: list[int] = []
        self._parts: list[tuple[int, int]] = []  # a variable, and the sign of this part of it
        limits = _inequalities(at_most, "at_most", 1, count)
        limits += _inequalities(at_least, "at_least", -1, count)
        self._budget, self._equations, self._inequalities = budget, (matrix, wanted), limits[:]
        self._bounds = _bounds(bounds, count)
        for variable, (low, high) in enumerate(self._bounds):
            self._bases.append(high or 0 if low is None else low)
            if low is not None or high is None:
                self._parts.append((variable, 1))
            if low is None:
                self._parts.append((variable, -1))
            elif high is not None:
                budget.hold(8 * count * len(limits), "the bounds")
                limits.append(([0] * variable + [1] + [0] * (count - 1 - variable), high))
        self._constrained = bool(limits) or bounds is not None
        # On these the lattice search has the edge, however long it takes.
        self.is_few_equations = not limits and len(matrix) <= _FEW_EQUATIONS
        self.fixed_cost: int = sum(map(mul, self.costs, self._bases))

        def in_parts(row: list[int]) -> list[int]:
            return [sign * row[variable] for variable, sign in self._parts] + [0] * len(limits)

        size = 16 * (len(matrix) + len(limits)) * (len(self._parts) + len(limits))
        new_rows, new_targets = [], []
        for row, target in (*limits, *zip(matrix, wanted, strict=True)):
            budget.hold(size, "the equations")
            new_rows.append(in_parts(row))
            new_targets.append(target - sum(map(mul, row, self._bases)))
        for slack in range(len(limits)):
            new_rows[slack][len(self._parts) + slack] = 1
        self.standard_form = in_parts(self.costs), new_rows, new_targets

    def variables(self, parts: Sequence[_Number]) -> list[_Number | int]:
        x: list[_Number | int] = list(self._bases)
        for (variable, sign), value in zip(self._parts, parts, strict=False):
            x[variable] += sign * value
        return x

    def solution(self, standard: Solution) -> Solution:
        return Solution(tuple(self.variables(standard.x)), standard.cost + self.fixed_cost)

    def partial(self, standard: Partial | None) -> Partial:
        best, bound = standard or (None, None)
        return Partial(
            best and self.solution(best), None if bound is None else bound + self.fixed_cost
        )

    def head_start(self) -> Budget:
        costs, rows, _ = self.standard_form
        return HeadStart(self._budget, len(costs) * len(rows))

    def optimum(self, *, integer: bool) -> Outcome:
        """Return the general optimiser's optimum, or raise as `minimize` or `relax` would."""
        matrix, wanted = self._equations
        columns = [Column(f"x{at}", *ends, integer) for at, ends in enumerate(self._bounds)]
        rows = [Row("", _terms(row), side, side) for row, side in zip(matrix, wanted, strict=True)]
        rows += [Row("", _terms(row), None, most) for row, most in self._inequalities]
        outcome = decided(Problem(columns, rows, _terms(self.costs)), self._budget)
        if outcome.status == "unbounded":
            raise Unbounded("the cost has no lower bound")
        if outcome.status == "infeasible":
            tableau = solve_equations([0] * len(columns), matrix, wanted, self._budget)
            error = no_solution(tableau) if integer else Infeasible("non-negative", _NO_FRACTIONS)
            raise self.reworded(error)
        return outcome

    def reworded(self, error: Infeasible) -> Infeasible:
        if error.kind == "non-negative" and self._constrained:
            return Infeasible(error.kind, "no solution keeps within the bounds and inequalities")
        return error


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
