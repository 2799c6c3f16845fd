"""Check a caller's numbers. A float is refused: 0.1 is not the tenth that was meant."""

import operator
from collections.abc import Iterable, Sized

from unriddle._core.errors import InputError, printable


def integer(value: int, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{name} must hold integers, not {printable(repr(value), 40)}") from None


def integers(values: Iterable[int], name: str) -> list[int]:
    if not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list of integers, not {printable(repr(values), 40)}")
    return [value if type(value) is int else integer(value, name) for value in values]


def require_length(values: Sized, length: int, name: str, each: str) -> None:
    if len(values) != length:
        raise InputError(f"{name} has length {len(values)}; expected {length}, one for each {each}")


def equations(
    rows: Iterable[Iterable[int]], targets: Iterable[int], width: int | None = None
) -> tuple[list[list[int]], list[int]]:
    """Return checked copies of rows of one width, and of their targets."""
    matrix = [integers(row, f"rows[{index}]") for index, row in enumerate(rows)]
    for index, row in enumerate(matrix):
        require_length(
            row, len(matrix[0]) if width is None else width, f"rows[{index}]", "variable"
        )
    wanted = integers(targets, "targets")
    require_length(wanted, len(matrix), "targets", "row")
    return matrix, wanted
