"""Check a caller's numbers. A float is refused: 0.1 is not the tenth that was meant."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import suppress
from typing import TypeVar

from unriddle._base.errors import InputError, printable

_Item = TypeVar("_Item")


def integer(value: int, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        if getattr(value, "dtype", None) == "bool" and getattr(value, "shape", None) == ():
            return int(value)  # unlike Python's, NumPy's booleans are not integers
        raise InputError(f"{name} must hold integers, not {printable(repr(value), 40)}") from None


def items(values: Iterable[_Item], name: str) -> Iterator[_Item]:
    """Return `iter(values)`. A dict is refused: its keys would be taken for its values."""
    if not isinstance(values, Mapping):
        with suppress(TypeError):
            return iter(values)
    raise InputError(f"{name} must be a list, not {printable(repr(values), 40)}")


def integers(values: Iterable[int], name: str) -> list[int]:
    return [value if type(value) is int else integer(value, name) for value in items(values, name)]


def require_length(values: Sized, length: int, name: str, each: str) -> None:
    if len(values) != length:
        raise InputError(f"{name} has length {len(values)}; expected {length}, one for each {each}")


def equations(
    rows: Iterable[Iterable[int]], targets: Iterable[int], width: int | None = None
) -> tuple[list[list[int]], list[int]]:
    """Return checked copies of rows of one width, and of their targets."""
    matrix = [integers(row, f"rows[{index}]") for index, row in enumerate(items(rows, "rows"))]
    for index, row in enumerate(matrix):
        require_length(
            row, len(matrix[0]) if width is None else width, f"rows[{index}]", "variable"
        )
    wanted = integers(targets, "targets")
    require_length(wanted, len(matrix), "targets", "row")
    return matrix, wanted
