"""Named fields in a 64-bit state."""

from collections import namedtuple
from functools import partial
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from unriddle._native import kernels
from unriddle.engines.search._frontier._callbacks import UINT64, States

if TYPE_CHECKING:
    from unriddle.engines.search._frontier import _arrays_kernel
else:
    _arrays_kernel = kernels.load("unriddle.engines.search._frontier._arrays_kernel")

_INT64 = np.dtype(np.int64)


class _Field(NamedTuple):
    values: range
    shift: int
    mask: int


class Packing:
    """A layout of named whole numbers in one state, for `bfs_arrays` and `dijkstra_arrays`.

    Each field is given its values: a `range`, or n for `range(n)`. It takes as many bits as they
    need, the first field the lowest. More than 64 bits in all, or a value outside its field,
    raises ValueError: nothing is ever cut to fit.

    >>> cell = Packing(x=500, y=range(-5, 6))
    >>> cell.unpack(cell.pack(x=3, y=-2))
    Fields(x=3, y=-2)
    >>> states = cell.pack(x=np.array([0, 499]), y=0)
    >>> x, y = cell.unpack(states)
    >>> cell.unpack(cell.replace(states, x < 499, x=x + 1)).x.tolist()
    [1, 499]
    """

    def __init__(self, /, **fields: int | range) -> None:
        self._fields: dict[str, _Field] = {}
        self.bits = 0
        for name, given in fields.items():
            values = _values_of(name, given)
            bits = (values.stop - values.start - 1).bit_length()
            self._fields[name] = _Field(values, self.bits if bits else 0, 2**bits - 1)
            self.bits += bits
        if self.bits > 64:
            each = ", ".join(f"{name} {it.mask.bit_length()}" for name, it in self._fields.items())
            raise ValueError(f"the fields need {self.bits} bits ({each}), and a state has 64")
        self._signed = {  # as the kernel takes them
            name: (shift, mask, values.start % 2**64, values[-1] - values.start)
            for name, (values, shift, mask) in self._fields.items()
            if values.stop <= 2**63
        }
        self._record: Any = namedtuple("Fields", list(fields))  # type: ignore[misc]

    def __repr__(self) -> str:
        return f"Packing({', '.join(f'{name}={it.values}' for name, it in self._fields.items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the layout alone, since the named tuple's class has no importable name."""
        return partial(type(self), **{name: it.values for name, it in self._fields.items()}), ()

    def pack(self, /, **values: Any) -> Any:
        """Return the state with these values of all the fields: an int, or for arrays an array."""
        if missing := [name for name in self._fields if name not in values]:
            raise TypeError(f"no value is given for {', '.join(missing)}")
        return self.replace(0, **values)

    def unpack(self, states: Any) -> Any:
        """Return the fields as a named tuple: of ints for one state, and otherwise of arrays.

        The arrays are int64, so `x - 1` does not wrap round; uint64 if the field needs that.
        """
        array = _as_words(states)
        columns = [self._read(array, name) for name in self._fields]
        return self._record(*(columns if array.ndim else map(int, columns)))

    def replace(self, states: Any, where: Any = None, /, **values: Any) -> Any:
        """Return the states with new values in some fields.

        Given booleans as `where`, the other states stand for themselves and their values are
        ignored, as a move needs.
        """
        if _arrays_kernel and (
            words := _arrays_kernel.write_fields(states, where, values, self._signed)
        ):
            return np.frombuffer(words, UINT64)
        before = after = _as_words(states)
        if where is not None and (where := np.asarray(where)).dtype.kind != "b":
            raise TypeError(f"`where` must be booleans, not {where.dtype}")
        for name, value in values.items():
            if name not in self._fields:
                known = ", ".join(self._fields)
                hint = "; give the booleans second, with no keyword" * (name == "where")
                raise TypeError(f"there is no field {name}; there are {known}{hint}")
            field = self._fields[name]
            others = np.uint64(2**64 - 1 - (field.mask << field.shift))
            after = after & others | _offsets(name, field, value, where) << np.uint64(field.shift)
        if where is not None:
            after = np.where(where, after, before)
        return after if after.ndim else int(after)

    def _read(self, states: States, name: str) -> Any:
        signed = self._signed.get(name)
        if _arrays_kernel and signed and (words := _arrays_kernel.read_field(states, *signed[:3])):
            return np.frombuffer(words, _INT64)
        values, shift, mask = self._fields[name]
        column = states >> np.uint64(shift) & np.uint64(mask)
        if signed:
            return np.add(column.view(np.int64), values.start)
        return column + np.uint64(values.start)


def _values_of(name: str, given: int | range) -> range:
    if not isinstance(given, range) and not hasattr(given, "__index__"):
        raise TypeError(f"{name} must be a range or a number of values, not {given!r}")
    values = given if isinstance(given, range) else range(index(given))
    if values.step != 1 or values.start >= values.stop:
        raise ValueError(f"{name} must have at least one value, in steps of 1, not {values}")
    if values.start < -(2**63) or values.stop > 2 ** (63 if values.start < 0 else 64):
        raise ValueError(f"{name}'s values, {values}, do not fit in 64 bits")
    return values


def _whole(name: str, value: Any) -> Any:
    array = np.asarray(value)
    if array.dtype.kind not in "iub" and not isinstance(value, int):
        raise TypeError(f"{name} must be whole numbers, not {array.dtype}")
    return array


def _as_words(states: Any) -> States:
    array = np.asarray(states)
    if array.dtype is UINT64:
        return array
    return _offsets("a state", _Field(range(2**64), 0, 0), states, None)


def _offsets(name: str, field: _Field, value: Any, where: Any) -> States:
    """Return the values as counted from the field's first, having checked those that are used."""
    array, values = _whole(name, value), field.values
    used = array
    if where is not None:
        used = array[where] if array.shape == where.shape else _selected(array, where)
    if used.size:
        for extreme in (used.item(used.argmin()), used.item(used.argmax())):
            if not values.start <= extreme < values.stop:
                raise ValueError(
                    f"{name} is {extreme}, outside {values.start} to {values.stop - 1}"
                )
    elif array.dtype.kind == "O":
        array = np.zeros((), UINT64)
    words: States = array.astype(UINT64)
    return np.subtract(words, np.uint64(values.start % 2**64)) if values.start else words


def _selected(array: Any, where: Any) -> Any:
    array, where = np.broadcast_arrays(array, where)
    return array[where]
