"""`scipy.optimize.milp` and `linprog`, exactly. SciPy itself is not needed."""

import sys
import warnings
from collections.abc import Mapping
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from unriddle._base.errors import InputError
from unriddle.engines.linear._api._adapting import MESSAGES, Settings, Solved
from unriddle.engines.linear._api._arrays import add_rows, dense, floats, spread, without_rows
from unriddle.engines.linear._numbers import as_float
from unriddle.engines.linear._problem import Number, Problem, dot, simplest
from unriddle.engines.linear._results import Eased

_SETTINGS = {name: name for name in Settings._fields if name != "gap"}
_SETTINGS |= {"mip_rel_gap": "gap", "mip_max_nodes": "node_limit"}
# These tune floating-point methods, and so change nothing here.
_TUNING = {"disp", "presolve", "maxiter", "simplex_dual_edge_weight_strategy", "tol"}
_METHODS = "highs", "highs-ds", "highs-ipm", "simplex", "revised simplex", "interior-point"
_STATUSES = {"optimal": 0, "infeasible": 2, "unbounded": 3}  # and 1 for a limit or a gap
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
    x0: Any = None,
) -> Any:
    """Minimise `c @ x`, with the arguments and the result of `scipy.optimize.milp`.

    `x`, `fun` and `mip_dual_bound` are the nearest floats to `exact_x`, `exact_fun` and
    `exact_bound`. If there is no solution, `conflict` lists rows that cannot all hold. If there is
    no least one, `exact_point` and `exact_direction` show it. `eased` is None, unless
    the answer hangs on the last digits of computed floats.

    `x0` is a starting solution. Status 0 is a proved optimum, so a stop at `mip_rel_gap` gives 1.

    >>> result = milp([-1, -1], constraints=([[3, 0.1]], 0, 1), bounds=(0, 2), integrality=[0, 1])
    >>> result.status, result.fun, result.exact_x
    (0, -2.2666666666666666, (Fraction(4, 15), 2))
    """
    if hasattr(bounds, "lb"):
        bounds = bounds.lb, bounds.ub
    try:
        lower, upper = _bounds(*((0,) if bounds is None else bounds))
    except TypeError:
        raise InputError("`bounds` must be a Bounds, or a tuple (lb, ub)") from None
    problem = without_rows(np.atleast_1d(dense(c, "c")), integrality, lower, upper)
    for block in _blocks(constraints):
        add_rows(problem, *block)
    return _result(_solve(problem, options, x0, RuntimeWarning))


def linprog(
    c: Any,
    A_ub: Any = None,  # noqa: N803 (SciPy's name)
    b_ub: Any = None,
    A_eq: Any = None,  # noqa: N803
    b_eq: Any = None,
    bounds: Any = (0, None),
    method: str = "highs",
    callback: Any = None,
    options: Mapping[str, Any] | None = None,
    x0: Any = None,
    integrality: Any = None,
) -> Any:
    """Minimise `c @ x`, with the arguments and the result of `scipy.optimize.linprog`.

    The result has `milp`'s exact fields too, in which the rows of `A_ub` come before those of
    `A_eq`. Beside each `marginals` is `exact_marginals`. Every `method` is the same exact one.

    >>> result = linprog([-1], A_ub=[[3]], b_ub=[1])
    >>> result.exact_x, result.ineqlin.exact_marginals
    ((Fraction(1, 3),), (Fraction(-1, 3),))
    """
    if method.lower() not in _METHODS:
        raise InputError(f"`method` must be one of {', '.join(_METHODS)}, not {method!r}")
    if callback is not None:
        raise NotImplementedError("`callback` is not supported")
    costs = _vector(c, "c")
    problem = without_rows(costs, integrality, *_pairs(bounds, len(costs)))
    split = _add_block(problem, A_ub, b_ub, "ub")
    _add_block(problem, A_eq, b_eq, "eq")
    solved = _solve(problem, options, x0, _scipys("OptimizeWarning", RuntimeWarning))
    result, problem, outcome = _result(solved), solved.answer.problem, solved.answer.outcome
    x, duals, reduced = solved.values, outcome.duals, outcome.reduced_costs

    def part(residual: Any, marginals: list[Number] | None) -> Any:
        exact = _exact(marginals)  # SciPy gives zeros where integers leave no duals
        rough = np.zeros(len(residual)) if x and exact is None else floats(exact)
        return type(result)(residual=residual, marginals=rough, exact_marginals=exact)

    for name, rows in ("ineqlin", slice(split)), ("eqlin", slice(split, None)):
        slacks = x and [_less(row.upper, dot(row.terms, x)) for row in problem.rows[rows]]
        result[name] = part(floats(slacks), duals and duals[rows])
    pairs = [*zip(problem.columns, x or (), strict=False)]
    above = x and [_less(value, column.lower) for column, value in pairs]
    below = x and [_less(column.upper, value) for column, value in pairs]
    result["lower"] = part(floats(above), reduced and [max(cost, 0) for cost in reduced])
    result["upper"] = part(floats(below), reduced and [min(cost, 0) for cost in reduced])
    result.update(slack=result.ineqlin.residual, con=result.eqlin.residual, nit=0, crossover_nit=0)
    return result


def _less(greater: Number | None, lesser: Number | None) -> Any:
    return np.inf if greater is None or lesser is None else greater - lesser


def _vector(values: Any, name: str) -> Any:
    return np.atleast_1d(dense(values, name).squeeze())


def _pairs(bounds: Any, length: int) -> Any:
    """Return the lower and the upper bounds, given one pair or a pair for each variable."""
    pairs = np.atleast_2d(dense(() if bounds is None else bounds, "bounds"))
    if not pairs.size:
        return 0, None
    if pairs.shape not in ((length, 2), (1, 2), (2, 1)):
        raise InputError(f"`bounds` has shape {pairs.shape}; expected one pair, or {length} pairs")
    # NumPy makes NaN of None.
    return [[x if x == x else None for x in side] for side in pairs.reshape(-1, 2).T]


def _add_block(problem: Problem, matrix: Any, sides: Any, kind: str) -> int:
    """Add `linprog`'s inequalities or equations, and return how many there are."""
    sides = _vector(() if sides is None else sides, f"b_{kind}")
    if matrix is None:
        matrix = np.empty((0, len(problem.columns)))
    shape = (matrix if hasattr(matrix, "tocoo") else dense(matrix, f"A_{kind}")).shape
    if len(shape) != 2 or sides.shape != shape[:1]:
        raise InputError(
            f"`A_{kind}` has shape {shape} and `b_{kind}` {sides.shape}; expected (m, n) and (m,)"
        )
    if any(side in (None, np.inf, -np.inf) for side in sides.tolist()):
        raise InputError(f"`b_{kind}` must hold finite numbers")
    add_rows(problem, matrix, sides if kind == "eq" else None, sides, f"A_{kind}")
    return len(sides)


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


def _scipys(name: str, otherwise: type) -> Any:
    """Return a class of SciPy's, if the caller has imported it."""
    return getattr(sys.modules.get("scipy.optimize"), name, otherwise)


def _solve(
    problem: Problem, options: Mapping[str, Any] | None, x0: Any, warning: type[Warning]
) -> Solved:
    settings: dict[str, Any] = {}
    for name, value in (options or {}).items():
        if isinstance(value, Real) and value < 0:
            warnings.warn(f"A negative `{name}` is ignored", warning, stacklevel=3)
        elif name in _SETTINGS:
            settings[_SETTINGS[name]] = value
        elif name not in _TUNING and not name.endswith("_tolerance"):
            warnings.warn(f"Unrecognized options are ignored: {name!r}", warning, stacklevel=3)
    if isinstance(nodes := settings.get("node_limit"), float):  # such as 1e6
        settings["node_limit"] = None if nodes == np.inf else int(nodes)
    start = None if x0 is None else spread(_vector(x0, "x0"), len(problem.columns), "x0")
    return Settings(**settings).solve(problem, start)


def _exact(numbers: list[Number] | None) -> tuple[Number, ...] | None:
    return None if numbers is None else tuple(map(simplest, numbers))


def _result(solved: Solved) -> Any:
    answer, x = solved.answer, _exact(solved.values)
    problem, outcome = answer.problem, answer.outcome
    fun, least = (None if n is None else simplest(n) for n in (outcome.objective, outcome.bound))
    searched = x and problem.is_discrete
    gap = None
    if searched and fun is not None and least is not None:
        gap = 0.0 if fun == least else as_float(abs(1 - Fraction(least, fun))) if fun else np.inf
    eased = Eased(answer.eased_rows, answer.eased_bounds, dict(answer.variant.penalties))
    return _scipys("OptimizeResult", _Result)(
        status=_STATUSES.get(solved.ending, 1),
        message=MESSAGES[solved.ending],
        success=solved.ending == "optimal",
        x=floats(x),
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
        exact_point=_exact(outcome.values) if solved.ending == "unbounded" else None,
        exact_direction=_exact(outcome.direction),
    )
