# Also built for: avx2, avx512
"""Step one grid of any shape, in time that follows its cells and flashes.

Two vector sweeps do all that touches every cell: the gain, and the reset. Between them a queue
spreads the flashes with no branch to mispredict: each neighbour is written to the queue's end, and
the end moves on only if that neighbour has just reached the base. A cell takes 1, 2 or 8 bytes, the
fewest that hold the base plus a gift from every neighbour.

`_stepping.py` holds the plain twins of both classes.
"""

from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memset
from cython.cimports.unriddle._core.native import i32, load_word, trailing_zeros, u8, u32, u64
from cython.cimports.unriddle.puzzles.octopus._masks import top_bits

Level: Any = cython.fused_type(cython.uchar, cython.ushort, cython.ulonglong)

BLOCK = cython.declare(cython.size_t, 64)  # cells; a state is padded with zeros to whole blocks
FLASHES_A_SLICE = cython.declare(cython.size_t, 1 << 18)
CELLS_WORTH_THE_GIL = cython.declare(cython.size_t, 2048)  # a smaller step is over too soon


@cython.final
@cython.no_gc
@cython.cclass
class Moment:
    """The cells after `step` steps and `flashes` flashes. Only the cells are compared."""

    packed = cython.declare(bytes, visibility="readonly")
    highest = cython.declare(u64, visibility="readonly")
    step: Any = cython.declare(object, visibility="readonly")
    flashes: Any = cython.declare(object, visibility="readonly")
    fingerprint: cython.Py_hash_t

    def __hash__(self) -> int:
        return self.fingerprint

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moment) and self.packed == cython.cast(Moment, other).packed


@cython.final
@cython.cclass
class Stepper:
    """Steps grids under one set of rules, for one thread.

    `offsets` holds `degree` 32-bit offsets for each kind of cell. Short rows are filled with 0: a
    cell's gift to itself does no harm, as it has flashed already.
    """

    size: cython.size_t
    padded_size: cython.size_t
    width: cython.size_t
    degree: cython.size_t
    base: u64
    kinds: bytes
    offsets: bytes
    queue: cython.p_uint  # the cells that flash in this step
    spread: cython.size_t  # how many of them have given to their neighbours

    def __init__(self, kinds: bytes, offsets: bytes, degree: int, base: int, width: int) -> None:
        self.kinds, self.offsets, self.degree = kinds, offsets, degree
        self.base, self.width = base, width
        self.size = len(kinds)
        self.padded_size = (self.size + BLOCK - 1) // BLOCK * BLOCK
        self.queue = cython.cast(cython.p_uint, malloc((self.size + 1) * cython.sizeof(u32)))
        if not self.queue:
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.queue)

    def moment(self, packed: bytes, step: Any) -> Moment:
        """Return the moment with these cells, which must all be below the base."""
        if len(packed) != cython.cast(cython.Py_ssize_t, self.size * self.width):
            raise ValueError("the cells do not fit the shape")
        start: Moment = Moment.__new__(Moment)
        start.packed = packed.ljust(self.padded_size * self.width, b"\0")
        start.flashes, start.step = 0, step
        return self.after(start, 0)  # changes no cell, but finds the highest and the fingerprint

    def next_flash(self, moment: Moment) -> Moment:
        """Return the moment after the next step in which a cell flashes."""
        return self.after(moment, self.base - moment.highest)

    @cython.ccall
    def after(self, moment: Moment, steps: u64) -> Moment:
        """Return the moment some steps later. Nothing may flash before the last of them."""
        later: Moment = Moment.__new__(Moment)
        later.packed = PyBytes_FromStringAndSize(cython.NULL, self.padded_size * self.width)
        old: cython.p_void = PyBytes_AS_STRING(moment.packed)
        new: cython.p_void = PyBytes_AS_STRING(later.packed)
        flashes: cython.size_t
        if self.width == 1:
            flashes = _step(
                self,
                cython.cast(cython.p_uchar, old),
                cython.cast(cython.p_uchar, new),
                steps,
                later,
            )
        elif self.width == 2:
            flashes = _step(
                self,
                cython.cast(cython.p_ushort, old),
                cython.cast(cython.p_ushort, new),
                steps,
                later,
            )
        else:
            flashes = _step(
                self,
                cython.cast(cython.p_ulonglong, old),
                cython.cast(cython.p_ulonglong, new),
                steps,
                later,
            )
        later.fingerprint = _fingerprint(cython.cast(cython.p_uchar, new), len(later.packed))
        later.step, later.flashes = moment.step + steps, moment.flashes + flashes
        return later


@cython.cfunc
def _step(
    rules: Stepper, old: cython.pointer[Level], new: cython.pointer[Level], gain: u64, later: Moment
) -> cython.size_t:
    """Fill in the cells of `later`, and return how many flashed."""
    kinds: cython.pointer[u8] = cython.cast(cython.pointer[u8], PyBytes_AS_STRING(rules.kinds))
    offsets: cython.pointer[i32] = cython.cast(
        cython.pointer[i32], PyBytes_AS_STRING(rules.offsets)
    )
    rules.spread = 0
    queued: cython.size_t
    if rules.size < CELLS_WORTH_THE_GIL:
        queued = _gain(rules, old, new, gain)
        queued = _spread_slice(rules, new, kinds, offsets, queued)
        later.highest = _reset(rules, new)
        return queued
    with cython.nogil:
        queued = _gain(rules, old, new, gain)
        queued = _spread_slice(rules, new, kinds, offsets, queued)
        while rules.spread < queued:
            with cython.gil:
                PyErr_CheckSignals()
            queued = _spread_slice(rules, new, kinds, offsets, queued)
        later.highest = _reset(rules, new)
    return queued


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gain(
    rules: Stepper, old: cython.pointer[Level], new: cython.pointer[Level], gain: u64
) -> cython.size_t:
    """Add the gain to every cell, queue those that reach the base, and return their count."""
    added: Level = gain
    ready: Level = rules.base - gain
    size: cython.size_t = rules.size
    queue: cython.p_uint = rules.queue
    queued: cython.size_t = 0
    marks = cython.declare(u8[64])
    first: cython.size_t = 0
    cell: cython.size_t
    for cell in range(rules.padded_size):
        new[cell] = old[cell] + added
    memset(cython.address(new[size]), 0, (rules.padded_size - size) * rules.width)
    while first < size:
        for cell in range(64):
            marks[cell] = 255 if old[first + cell] == ready else 0
        marked: u64 = top_bits(marks)
        if size - first < BLOCK:
            marked &= (cython.cast(u64, 1) << (size - first)) - 1
        while marked:
            queue[queued] = first + trailing_zeros(marked)
            queued += 1
            marked &= marked - 1
        first += BLOCK
    return queued


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spread_slice(
    rules: Stepper,
    cells: cython.pointer[Level],
    kinds: cython.pointer[u8],
    offsets: cython.pointer[i32],
    queued: cython.size_t,
) -> cython.size_t:
    """Let a slice of the queued cells give to their neighbours, and return the queue's new end."""
    base: Level = rules.base
    degree: cython.size_t = rules.degree
    queue: cython.p_uint = rules.queue
    head: cython.size_t = rules.spread
    stop: cython.size_t = head + FLASHES_A_SLICE
    index: cython.size_t
    while head < queued and head < stop:
        cell: u32 = queue[head]
        head += 1
        row: cython.size_t = kinds[cell] * degree
        if degree == 8:  # the usual case, which the compiler can then unroll
            for index in range(8):
                queued = _give(cells, cell + offsets[row + index], base, queue, queued)
        else:
            for index in range(degree):
                queued = _give(cells, cell + offsets[row + index], base, queue, queued)
    rules.spread = head
    return queued


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _give(
    cells: cython.pointer[Level], cell: u32, base: Level, queue: cython.p_uint, end: cython.size_t
) -> cython.size_t:
    level: Level = cells[cell] + 1
    cells[cell] = level
    queue[end] = cell
    end += level == base
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _reset(rules: Stepper, cells: cython.pointer[Level]) -> u64:
    """Zero the cells that flashed, and return the highest."""
    base: Level = rules.base
    highest: Level = 0
    cell: cython.size_t
    for cell in range(rules.padded_size):
        level: Level = cells[cell] if cells[cell] < base else 0
        cells[cell] = level
        highest = max(highest, level)
    return highest


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fingerprint(data: cython.p_uchar, length: cython.size_t) -> u64:
    """Hash whole 32-byte blocks, in four chains so that the multiplications overlap."""
    a: u64 = 0
    b: u64 = 0
    c: u64 = 0
    d: u64 = 0
    at: cython.size_t = 0
    while at < length:
        a = _stir(a + load_word(cython.address(data[at])))
        b = _stir(b + load_word(cython.address(data[at + 8])))
        c = _stir(c + load_word(cython.address(data[at + 16])))
        d = _stir(d + load_word(cython.address(data[at + 24])))
        at += 32
    return _stir(_stir(_stir(_stir(a) + b) + c) + d) >> 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _stir(word: u64) -> u64:
    word *= cython.cast(u64, 0x9E3779B97F4A7C15)
    return word >> 32 | word << 32
