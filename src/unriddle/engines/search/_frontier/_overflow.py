"""Find the steps of a path that hold only because the user's arithmetic wrapped round 2^64.

Checking every operation would cost the search its speed. So the moves are made once more, from the
path's states alone, on an array that repeats each operation in Python's unbounded integers. A wrap
that is masked or discarded afterwards leaves the two in agreement, and does no harm.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

_WORD = 2**64
_LEAST_CONVERTED = _WORD - _WORD // 4  # a uint64 from here up is taken for a negative number
_HUGE = 2**1024  # unmasked hashing would grow without end
_SELECTIONS = (np.where, np.stack, np.vstack, np.concatenate)
_OPERATIONS: dict[Any, Callable[..., int]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.negative: operator.neg,
    np.square: lambda a: a * a,
    np.power: lambda a, b: a ** max(0, min(b, 128)),
    np.floor_divide: lambda a, b: b and a // b,
    np.remainder: lambda a, b: b and a % b,
    np.left_shift: lambda a, b: a << min(b % _WORD, 128),
    np.right_shift: lambda a, b: a >> b % _WORD,
    np.bitwise_and: operator.and_,
    np.bitwise_or: operator.or_,
    np.bitwise_xor: operator.xor,
}


class Checked(np.ndarray[Any, Any]):
    """An array that also knows the values that it would hold if nothing wrapped round.

    >>> n = np.array([0, 5], np.uint64).view(Checked)
    >>> unbounded(n - 1).tolist(), unbounded((n - 1) & 7).tolist()
    ([-1, 4], [7, 4])
    """

    _known: tuple[Any, Any] | None = None  # the words as they were, and their unbounded values

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **options: Any) -> Any:
        followed = method == "__call__" and ufunc in _OPERATIONS and options.keys() <= {"out"}
        values = [_operand(each, ufunc) for each in operands] if followed else []
        outputs = options.get("out", ())
        words = getattr(ufunc, method)(*_words(operands), **_words(options))
        if not isinstance(words, np.ndarray):
            return words
        result = outputs[0] if outputs else words.view(Checked)
        if followed and _has_words(result):
            exact = np.frompyfunc(_OPERATIONS[ufunc], ufunc.nin, 1)(*values)
            return _remembering(result, np.where(abs(exact) < _HUGE, exact, exact % _HUGE + _HUGE))
        return result

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        words = function(*_words(args), **_words(options))
        if function not in _SELECTIONS or not isinstance(words, np.ndarray):
            return words
        if function is np.where:
            exact = np.where(_words(args[0]), *map(unbounded, args[1:]))
        else:
            exact = function(list(map(unbounded, args[0])), *args[1:], **options)
        return _remembering(words.view(Checked), exact)

    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        return _remembering(part, unbounded(self)[index]) if self._known else part

    def __setitem__(self, index: Any, value: Any) -> None:
        exact = unbounded(self)
        super().__setitem__(index, value)
        exact[index] = unbounded(value)
        _remembering(self, exact)

    def copy(self, *args: Any, **options: Any) -> Any:
        return _remembering(super().copy(*args, **options), unbounded(self))

    def astype(self, *args: Any, **options: Any) -> Any:
        converted = super().astype(*args, **options)
        if converted.dtype == np.uint64 and _has_words(self):
            return _remembering(converted, unbounded(self))
        return converted


def unbounded(array: Any) -> Any:
    """Return an array's values as Python's integers, as they would be if nothing wrapped round."""
    words = np.asarray(array)
    if isinstance(array, Checked) and array._known:
        before, exact = array._known  # which holds only where nothing unseen has written since
        return np.where(words == before, exact, words.astype(object))
    return words.astype(object)


def _operand(operand: Any, ufunc: Any) -> Any:
    """NumPy cannot add int64 to uint64, so a negative offset is often converted to uint64 first."""
    values = unbounded(operand)
    if ufunc is np.add and not isinstance(operand, Checked | int):
        return np.frompyfunc(lambda n: n - _WORD * (n >= _LEAST_CONVERTED), 1, 1)(values)
    return values


def _has_words(array: Any) -> bool:
    return isinstance(array, Checked) and array.dtype.kind in "iu" and array.itemsize == 8


def _remembering(array: Any, exact: Any) -> Any:
    if _has_words(array):
        array._known = np.array(array), exact
    return array


def _words(value: Any) -> Any:
    """Return the arguments of a NumPy function with plain arrays in place of ours."""
    if isinstance(value, dict):
        return {name: _words(each) for name, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_words, value))
    return np.asarray(value) if isinstance(value, Checked) else value
