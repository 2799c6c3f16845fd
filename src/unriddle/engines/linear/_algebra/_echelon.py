"""Gauss-Jordan elimination in exact fractions."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear._algebra._checking import integer, items, require_length

_FRACTION_BYTES = 120


class Echelon(NamedTuple):
    """A matrix in reduced row echelon form."""

    matrix: tuple[tuple[Fraction, ...], ...]  # as many rows as were given; zero rows come last
    pivots: tuple[int, ...]  # the column of each non-zero row's leading 1
    free: tuple[int, ...]  # the other columns


def rref(rows: Iterable[Iterable[int | Fraction]], *, time_limit: float | None = None) -> Echelon:
    """Return the reduced row echelon form of a matrix of integers or Fractions.

    To solve equations, append their targets as a last column: they contradict each other exactly
    when that column is a pivot. Takes O(rows * columns * rank) operations on fractions, and
    raises LimitError after `time_limit` seconds (60 by default, 0 for no limit).

    >>> form = rref([[2, 4, 1], [2, 4, 3], [4, 8, 4]])
    >>> [[str(entry) for entry in row] for row in form.matrix]
    [['1', '2', '0'], ['0', '0', '1'], ['0', '0', '0']]
    >>> form.pivots, form.free
    ((0, 2), (1,))
    """
    matrix = [
        list(map(_exact, items(row, f"rows[{index}]")))
        for index, row in enumerate(items(rows, "rows"))
    ]
    for index, row in enumerate(matrix):
        require_length(row, len(matrix[0]), f"rows[{index}]", "column")
    return eliminate(matrix, open_ended_budget(time_limit))


def _exact(entry: int | Fraction) -> int | Fraction:
    if isinstance(entry, Fraction):  # one made from NumPy's integers keeps them, and overflows
        return Fraction(int(entry.numerator), int(entry.denominator))
    return integer(entry, "rows")


def eliminate(rows: Sequence[Sequence[int | Fraction]], budget: Budget) -> Echelon:
    width = len(rows[0]) if rows else 0
    matrix = []
    for given in rows:
        budget.check()
        matrix.append(list(map(Fraction, given)))
    budget.hold(_FRACTION_BYTES * len(rows) * width, "the matrix")
    pivots: list[int] = []
    for column in range(width):
        top = len(pivots)
        found = next((index for index in range(top, len(rows)) if matrix[index][column]), None)
        if found is None:
            continue
        matrix[top], matrix[found] = matrix[found], matrix[top]
        lead = matrix[top][column]
        unit = matrix[top] = [entry and entry / lead for entry in matrix[top]]
        budget.check()
        for index, row in enumerate(matrix):
            if index != top and (factor := row[column]):
                budget.check()
                matrix[index] = [a - factor * b if b else a for a, b in zip(row, unit, strict=True)]
        pivots.append(column)
    free = sorted(set(range(width)).difference(pivots))
    return Echelon(tuple(map(tuple, matrix)), tuple(pivots), tuple(free))
