"""Read a clean file of any boxes into packed integers, with no Python object for a brick."""

from typing import Any

import cython
from cython.cimports.cpython.bytearray import PyByteArray_FromStringAndSize
from cython.cimports.unriddle._native.native import (
    Text,
    const_i64,
    i32,
    i64,
    prefer_huge_pages,
    u8,
)
from cython.cimports.unriddle.puzzles.bricks.layout import Box, Boxes

_SLICE = cython.declare(const_i64, 1 << 24)  # bytes between ticks


def occurrences(data: bytes, byte: u8) -> int:
    """Do as `bytes.count`, ten times as fast: this loop is vectorised."""
    text: Text = data
    count: i32 = 0
    index: i64
    for index in range(len(data)):
        count += text[index] == byte
    return int(count)


def read(data: bytes, tick: Any) -> bytearray | None:
    """Return the boxes of a clean file, six 64-bit integers each, or None to decline."""
    at: Text = data
    end: Text = at + len(data)
    while end > at and ((end - 1)[0] == 10 or (end - 1)[0] == 13):
        end -= 1
    size: i64 = cython.sizeof(Box) * occurrences(data, ord("~"))  # each box read takes one
    packed: bytearray = PyByteArray_FromStringAndSize(cython.NULL, size)
    box = cython.cast(Boxes, cython.cast(cython.p_char, packed))
    prefer_huge_pages(box, size)
    while True:
        pause: Text = at + min(end - at, _SLICE)
        with cython.nogil:
            while at and at <= pause:
                at = _read_box(at, end, box)
                box += 1
        if not at:
            return None
        if at > end:
            return packed
        tick(0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _read_box(at: Text, end: Text, box: Boxes) -> Text:
    """Read one line and return the next, or NULL. The NUL that ends `bytes` stops every scan."""
    numbers = cython.declare(i64[6])
    field: i32
    for field in range(6):
        negative: cython.bint = at[0] == ord("-")
        at += negative
        start: Text = at
        number: i64 = 0
        while ord("0") <= at[0] <= ord("9") and at - start < 18:
            number = 10 * number + at[0] - ord("0")
            at += 1
        if at == start:
            return cython.NULL
        if field == 5:
            at += at[0] == 13 and at[1] == 10 and at != end
        if at[0] != b",,~,,\n"[field] and not (field == 5 and at == end):
            return cython.NULL
        at += 1
        numbers[field] = -number if negative else number
    box.base.x1, box.base.x2 = min(numbers[0], numbers[3]), max(numbers[0], numbers[3])
    box.base.y1, box.base.y2 = min(numbers[1], numbers[4]), max(numbers[1], numbers[4])
    box.z1, box.z2 = min(numbers[2], numbers[5]), max(numbers[2], numbers[5])
    return at if box.z1 > 0 else cython.NULL
