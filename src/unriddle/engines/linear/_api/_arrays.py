"""Rows and columns from arrays, dense or sparse. SciPy's matrices are read by attribute."""

from typing import Any

import numpy as np

from unriddle._base.errors import InputError
from unriddle.engines.linear._api._adapting import limits
from unriddle.engines.linear._numbers import as_float, exact
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Terms


def dense(values: Any, name: str) -> Any:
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


def spread(values: Any, length: int, name: str) -> Any:
    array = dense(values, name)
    try:
        return np.broadcast_to(array, (length,))
    except ValueError:
        raise InputError(f"`{name}` has shape {array.shape}; expected ({length},)") from None


def _terms(line: Any, name: str) -> Terms:
    places = range(len(line)) if line.dtype == object else np.flatnonzero(line).tolist()
    return {at: weight for at in places if (weight := exact(line[at], f"each entry of {name}"))}


def _sides(lower: Any, upper: Any, length: int, name: str) -> list[tuple[Any, Any]]:
    pairs = zip(spread(lower, length, name), spread(upper, length, name), strict=True)
    return [limits(*pair, f"each of `{name}`") for pair in pairs]


def without_rows(costs: Any, integrality: Any, lower: Any, upper: Any) -> Problem:
    """Start a problem. Integrality is 1 for an integer, plus 2 if it may be 0 out of its bounds."""
    if costs.ndim != 1 or not costs.size:
        raise InputError("`c` must be a one-dimensional array with at least one element")
    kinds = spread(0 if integrality is None else integrality, len(costs), "integrality").tolist()
    if any(kind not in range(4) for kind in kinds):
        raise InputError(
            "`integrality` must hold 0 (continuous), 1 (integer), 2 (semi-continuous) or 3"
        )
    problem = Problem(costs=_terms(costs, "`c`"))
    for at, pair in enumerate(_sides(lower, upper, len(costs), "bounds")):
        problem.columns.append(Column(f"x{at}", *pair, kinds[at] in (1, 3)))
    problem.conditions.semicontinuous = {at for at, kind in enumerate(kinds) if kind >= 2}
    return problem


def add_rows(problem: Problem, matrix: Any, lower: Any, upper: Any, name: str = "A") -> None:
    sparse, width = hasattr(matrix, "tocoo"), len(problem.columns)
    matrix = matrix.tocoo() if sparse else np.atleast_2d(dense(matrix, name))
    if len(matrix.shape) != 2 or matrix.shape[1] != width:
        raise InputError(
            f"`{name}` has shape {matrix.shape}; expected a column for each of the {width} in `c`"
        )
    if sparse:
        lines: list[Terms] = [{} for _ in range(matrix.shape[0])]
        for row, at, entry in zip(
            matrix.row.tolist(), matrix.col.tolist(), _narrowed(matrix.data), strict=True
        ):
            weight = exact(entry, f"each entry of `{name}`")
            if at in lines[row]:  # repeats add up
                weight += lines[row].pop(at)
            if weight:
                lines[row][at] = weight
    else:
        lines = [_terms(line, f"`{name}`") for line in matrix]
    for terms, pair in zip(lines, _sides(lower, upper, len(lines), "sides"), strict=True):
        problem.rows.append(Row(f"R{len(problem.rows)}", terms, *pair))


def floats(numbers: list[Number] | tuple[Number, ...] | None) -> Any:
    return None if numbers is None else np.array([*map(as_float, numbers)], dtype=float)
