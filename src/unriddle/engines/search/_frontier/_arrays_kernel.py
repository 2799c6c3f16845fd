"""Reads and writes the usual NumPy arrays in one call, where NumPy itself would take several.

A narrow frontier has short arrays, so calls cost more than their loops. Each function takes flat,
contiguous arrays of native words, and declines all else. `_callbacks.py` and `_packing.py` have
the twins, which word the errors.
"""

from collections.abc import Callable, Iterable
from typing import Any

import cython
from cython.cimports.cpython.buffer import (
    PyBUF_FORMAT,
    PyBUF_STRIDES,
    PyBuffer_Release,
    PyObject_GetBuffer,
)
from cython.cimports.cpython.bytearray import PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.unriddle._native.native import Text, load_word, u8, u64
from cython.cimports.unriddle.engines.search._frontier.layout import Buffer, Flat, Words

_ndarray: object = __import__("numpy").ndarray


@cython.cfunc
def _flat(array: object) -> Flat:
    """Return where an array's items are, for as long as it lives, and a letter for their type.

    The letter is u, i or f for words, b for booleans, and 0 for anything else.
    """
    flat, view = cython.declare(Flat), cython.declare(Buffer)
    flat.kind, flat.size, flat.items = 0, 0, cython.NULL
    if type(array) is not _ndarray:
        return flat
    try:
        PyObject_GetBuffer(array, cython.address(view), PyBUF_FORMAT | PyBUF_STRIDES)
    except ValueError:  # dates, for example
        return flat
    if view.ndim == 1 and view.strides[0] == view.itemsize and not view.format[1]:
        letter: u8 = view.format[0]
        flat.items, flat.size = cython.cast(Text, view.buf), view.shape[0]
        if letter == ord("?"):
            flat.kind = ord("b")
        elif view.itemsize != 8:
            flat.kind = 0
        elif letter in b"LQ":
            flat.kind = ord("u")
        elif letter in b"lq":
            flat.kind = ord("i")
        elif letter == ord("d"):
            flat.kind = ord("f")
    PyBuffer_Release(cython.address(view))
    return flat


@cython.cfunc
def _below_sign(flat: Flat) -> cython.bint:
    bits: u64 = 0
    at: u64
    for at in range(flat.size):
        bits |= load_word(flat.items + 8 * at)
    return not bits >> 63


@cython.cfunc
def _copy(flat: Flat) -> object:
    return PyBytes_FromStringAndSize(cython.cast(cython.p_char, flat.items), 8 * flat.size)


@cython.ccall
def state_bytes(array: Any, size: u64, source: str, plain: Callable[..., bytes]) -> Any:
    flat: Flat = _flat(array)
    if flat.size == size and (
        flat.kind == ord("u") or (flat.kind == ord("i") and _below_sign(flat))
    ):
        return _copy(flat)
    return plain(array, size, source)


@cython.cfunc
def _cost_bytes(costs: Any, size: u64, floats: cython.bint) -> Any:
    at: u64
    if not floats and type(costs) is int and 0 <= costs < 1 << 63:
        copies = PyBytes_FromStringAndSize(cython.NULL, 8 * size)
        words, cost = (
            cython.cast(Words, PyBytes_AS_STRING(copies)),
            cython.cast(u64, costs),
        )
        for at in range(size):
            words[at] = cost
        return copies
    flat: Flat = _flat(costs)
    if flat.size != size:
        return None
    if floats:
        return _copy(flat) if flat.kind == ord("f") else None
    whole: cython.bint = flat.kind == ord("i") or (flat.kind == ord("u") and _below_sign(flat))
    return _copy(flat) if whole else None


def costed_bytes(
    steps: Iterable[Any], size: u64, floats: cython.bint, plain: Callable[..., bytes], convert: Any
) -> tuple[list[bytes], list[bytes]]:
    """Return the bytes of each step's states and costs. `convert` reads a step that is declined."""
    moves, costs = [], []
    for step in steps:
        if type(step) is tuple and len(step) == 2 and (words := _cost_bytes(step[1], size, floats)):
            move = state_bytes(step[0], size, "successors", plain)
        else:
            move, words = convert(step, size)
        moves.append(move)
        costs.append(words)
    return moves, costs


def read_field(states: object, shift: u64, mask: u64, first: u64) -> bytearray | None:
    flat: Flat = _flat(states)
    if flat.kind != ord("u"):
        return None
    values: bytearray = PyByteArray_FromStringAndSize(cython.NULL, 8 * flat.size)
    words = cython.cast(Words, PyByteArray_AS_STRING(values))
    at: u64
    for at in range(flat.size):
        words[at] = (load_word(flat.items + 8 * at) >> shift & mask) + first
    return values


def write_fields(
    states: object, where: object, values: dict[str, Any], fields: dict[str, Any]
) -> bytearray | None:
    """Return the changed states. `fields` holds a shift, mask, first value and last offset."""
    flat: Flat = _flat(states)
    chosen: Flat = _flat(where)
    if flat.kind != ord("u"):
        return None
    if where is not None and (chosen.kind != ord("b") or chosen.size != flat.size):
        return None
    after = PyByteArray_FromStringAndSize(cython.cast(cython.p_char, flat.items), 8 * flat.size)
    words = cython.cast(Words, PyByteArray_AS_STRING(after))
    for name, value in values.items():
        if name not in fields or not _write(words, flat.size, chosen.items, value, fields[name]):
            return None
    return after  # type: ignore[no-any-return]


@cython.cfunc
def _write(words: Words, size: u64, where: Text, value: Any, field: Any) -> cython.bint:
    shift: u64 = field[0]
    mask: u64 = field[1]
    first: u64 = field[2]
    last: u64 = field[3]
    flat: Flat = _flat(value)
    single: u64 = 0
    stride: u64 = 8
    if type(value) is int and -(1 << 63) <= value < 1 << 63:
        single, stride = cython.cast(cython.longlong, value), 0
        flat.items = cython.cast(Text, cython.address(single))
    elif flat.size != size or not (
        flat.kind == ord("i") or (flat.kind == ord("u") and _below_sign(flat))
    ):
        return False
    outside: u64 = 0
    at: u64
    for at in range(size):
        used: u64 = -cython.cast(u64, not where or where[at] != 0)
        offset: u64 = load_word(flat.items + stride * at) - first
        outside |= used & (offset > last)
        words[at] ^= (words[at] ^ offset << shift) & mask << shift & used
    return not outside
