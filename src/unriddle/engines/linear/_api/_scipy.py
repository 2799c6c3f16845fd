"""`scipy.optimize.milp`, exactly. SciPy itself is not needed: its objects are read by attribute."""

import sys
import warnings
from collections.abc import Iterator, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from unriddle._base.errors import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear._analysis._easing import Answer
from unriddle.engines.linear._api._solving import Request, solve
from unriddle.engines.linear._numbers import as_float, as_solvers_read, bound, exact
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Terms, simplest
from unriddle.engines.linear._results import Eased

_OPTIONS = {"disp", "presolve", "time_limit", "node_limit", "mip_rel_gap"}
_OPTIONS |= {"memory_limit", "minimal_conflict"}
_AT_ONCE = 1e-9  # seconds
_STATUSES = {
    "optimal": (0, "Optimization terminated successfully. The optimum is proved."),
    "unknown": (1, "Time or memory limit reached."),
    "infeasible": (2, "The problem is infeasible."),
    "unbounded": (3, "The problem is unbounded."),
}
_BAD_CONSTRAINTS = (
    "`constraints` must be a LinearConstraint, a tuple (A, lb, ub), or a list of them"
)


class _Result(dict[str, Any]):
    """Stands in for SciPy's OptimizeResult: a dict whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def milp(
    c: Any,
    *,
    integrality: Any = None,
    bounds: Any = None,
    constraints: Any = None,
    options: Mapping[str, Any] | None = None,
) -> Any:
    """Minimise `c @ x`, with the arguments and the result of `scipy.optimize.milp`.

    `x`, `fun` and `mip_dual_bound` are the nearest floats to `exact_x`, `exact_fun` and
    `exact_bound`. If there is no solution, `conflict` lists rows that cannot all hold. If there is
    no least one, `exact_point` and `exact_direction` show it. `eased` is None, unless
    the answer hangs on the last digits of computed floats.

    The options `time_limit` (default none), `memory_limit` and `minimal_conflict` apply. SciPy's
    others are accepted, and change nothing: the gap is always closed.

    >>> result = milp([-1, -1], constraints=([[3, 0.1]], 0, 1), bounds=(0, 2), integrality=[0, 1])
    >>> result.status, result.fun, result.exact_x
    (0, -2.2666666666666666, (Fraction(4, 15), 2))
    """
    options = dict(options or {})
    if unknown := options.keys() - _OPTIONS:
        warnings.warn(f"Unrecognized options are ignored: {unknown}", RuntimeWarning, stacklevel=2)
    budget = _budget(options.get("time_limit"), options.get("memory_limit"))
    costs = np.atleast_1d(_array(c, "c"))
    if costs.ndim != 1 or not costs.size:
        raise InputError("`c` must be a one-dimensional array with at least one element")
    problem = Problem(_columns(len(costs), integrality, bounds), costs=_terms(costs, "`c`"))
    for matrix, lower, upper in _blocks(constraints):
        problem.rows += _rows(matrix, lower, upper, len(costs), len(problem.rows))
    request = Request(minimal_conflict=bool(options.get("minimal_conflict")))
    try:
        return _result(solve(problem, budget, request))
    except LimitError as error:
        return _result(error.partial)


def _budget(seconds: Any, memory_limit: int | None) -> Budget:
    """As in SciPy, 0 seconds are no time at all, and fewer are ignored."""
    if isinstance(seconds, Real) and seconds < 0:
        warnings.warn("A negative `time_limit` is ignored", RuntimeWarning, stacklevel=3)
        seconds = None
    return open_ended_budget(0 if seconds in (None, np.inf) else seconds or _AT_ONCE, memory_limit)


def _array(values: Any, name: str) -> Any:
    """Return a dense array. A list keeps its own numbers, which NumPy would round to one type."""
    if hasattr(values, "tocoo"):
        raise InputError(f"`{name}` must be a dense array")
    return _narrowed(np.asarray(values, dtype=None if hasattr(values, "__array__") else object))


def _narrowed(array: Any) -> Any:
    """Return as float32 what plainly was so until LinearConstraint made doubles of it."""
    if array.dtype != np.float64:
        return array
    with np.errstate(over="ignore"):
        single = array.astype(np.float32)
    if not np.array_equal(single, array):
        return array
    # Rounding fills the last bits. A typed number, such as 4000000.25 or 1 + 2**-23, seldom does.
    for value in single[(single.view(np.uint32) & 7 != 0) & (single != np.floor(single))].tolist():
        whole = abs(value.as_integer_ratio()[0])
        if len(repr(value)) > 14 and (whole ^ 3 * whole).bit_count() > 4:
            return single
    return array


def _spread(values: Any, length: int, name: str) -> Any:
    array = _array(values, name)
    try:
        return np.broadcast_to(array, (length,))
    except ValueError:
        raise InputError(f"`{name}` has shape {array.shape}; expected ({length},)") from None


def _terms(line: Any, name: str) -> Terms:
    places = range(len(line)) if line.dtype == object else np.flatnonzero(line).tolist()
    return {at: weight for at in places if (weight := exact(line[at], f"each entry of {name}"))}


def _sides(lower: Any, upper: Any, length: int, name: str) -> Iterator[list[Number | None]]:
    for pair in zip(
        _spread(lower, length, f"{name}.lb"), _spread(upper, length, f"{name}.ub"), strict=True
    ):
        low, high = map(as_solvers_read, pair)
        if _is(low, np.inf) or _is(high, -np.inf):
            yield [1, 0]  # no value is within these either
        else:
            yield [bound(low, -1, f"`{name}.lb`"), bound(high, 1, f"`{name}.ub`")]


def _is(value: Any, infinity: float) -> bool:
    return isinstance(value, float) and value == infinity


def _columns(length: int, integrality: Any, bounds: Any) -> list[Column]:
    kinds = _spread(0 if integrality is None else integrality, length, "integrality").tolist()
    if any(kind in (2, 3) for kind in kinds):
        raise InputError("semi-continuous and semi-integer variables are not supported")
    if any(kind not in (0, 1) for kind in kinds):
        raise InputError("`integrality` must hold 0 for a continuous variable, or 1 for an integer")
    if hasattr(bounds, "lb"):
        bounds = bounds.lb, bounds.ub
    try:
        lower, upper = _bounds(*((0,) if bounds is None else bounds))
    except TypeError:
        raise InputError("`bounds` must be a Bounds, or a tuple (lb, ub)") from None
    return [
        Column(f"x{at}", low, high, bool(kinds[at]))
        for at, (low, high) in enumerate(_sides(lower, upper, length, "bounds"))
    ]


def _bounds(lb: Any = None, ub: Any = None, keep_feasible: Any = False) -> tuple[Any, Any]:
    return lb, ub


def _block(A: Any, lb: Any = None, ub: Any = None, keep_feasible: Any = False) -> tuple[Any, ...]:  # noqa: N803 (SciPy's name)
    return A, lb, ub


def _blocks(constraints: Any) -> list[tuple[Any, ...]]:
    """Return each (A, lb, ub). As in SciPy, three things are first tried as one such triple."""
    if constraints is None:
        return []
    try:
        listed = [constraints] if hasattr(constraints, "lb") else list(constraints)
        if len(listed) == 3 and all(map(_is_side, listed[1:])):
            listed = [listed]
        return [(e.A, e.lb, e.ub) if hasattr(e, "lb") else _block(*e) for e in listed]
    except TypeError:
        raise InputError(_BAD_CONSTRAINTS) from None


def _is_side(side: Any) -> bool:
    if isinstance(side, list | tuple):
        return not any(hasattr(each, "__len__") or hasattr(each, "tocoo") for each in side)
    return not hasattr(side, "lb")


def _rows(matrix: Any, lower: Any, upper: Any, width: int, first: int) -> list[Row]:
    sparse = hasattr(matrix, "tocoo")
    matrix = matrix.tocoo() if sparse else np.atleast_2d(_array(matrix, "A"))
    if len(matrix.shape) != 2 or matrix.shape[1] != width:
        raise InputError(
            f"`A` has shape {matrix.shape}; expected a column for each of the {width} in `c`"
        )
    if sparse:
        lines: list[Terms] = [{} for _ in range(matrix.shape[0])]
        for row, at, entry in zip(
            matrix.row.tolist(), matrix.col.tolist(), _narrowed(matrix.data), strict=True
        ):
            weight = exact(entry, "each entry of `A`")
            if at in lines[row]:  # repeats add up
                weight += lines[row].pop(at)
            if weight:
                lines[row][at] = weight
    else:
        lines = [_terms(line, "`A`") for line in matrix]
    sides = _sides(lower, upper, len(lines), "constraints")
    return [Row(f"R{first + at}", lines[at], *pair) for at, pair in enumerate(sides)]


def _result(answer: Answer) -> Any:
    problem, outcome = answer.problem, answer.outcome
    status, message = _STATUSES[outcome.status]
    point, direction = (
        None if each is None else tuple(map(simplest, each))
        for each in (outcome.values, outcome.direction)
    )
    x = None if outcome.status == "unbounded" else point
    fun, least = (None if n is None else simplest(n) for n in (outcome.objective, outcome.bound))
    searched = x is not None and any(column.integer for column in problem.columns)
    gap = None
    if searched and fun is not None and least is not None:
        gap = 0.0 if fun == least else as_float(abs(1 - Fraction(least, fun))) if fun else np.inf
    eased = Eased(answer.eased_rows, answer.eased_bounds, dict(answer.variant.penalties))
    kind = getattr(sys.modules.get("scipy.optimize"), "OptimizeResult", _Result)
    return kind(
        status=status,
        message=message,
        success=status == 0,
        x=None if x is None else np.array([as_float(value) for value in x]),
        fun=None if fun is None else as_float(fun),
        mip_node_count=outcome.nodes if searched else None,
        mip_dual_bound=as_float(least) if searched and least is not None else None,
        mip_gap=gap,
        exact_x=x,
        exact_fun=fun,
        exact_bound=least,
        conflict=outcome.conflict,
        conflict_is_minimal=None if outcome.conflict is None else outcome.conflict_is_minimal,
        eased=eased if answer.is_eased else None,
        exact_point=point if outcome.status == "unbounded" else None,
        exact_direction=direction,
    )
