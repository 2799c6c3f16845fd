"""Step one grid of any shape, in time that follows its cells and flashes.

Two vector sweeps do all that touches every cell: the gain, and the reset. Between them a queue
spreads the flashes with no branch to mispredict: each neighbour is written to the queue's end, and
the end moves on only if that neighbour has just reached the base. A cell takes 1, 2 or 8 bytes, the
fewest that hold the base plus a gift from every neighbour.

`_stepping.py` holds the plain twins of both classes.
"""

# Also built for: avx2, avx512

from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memset
from cython.cimports.unriddle._native.native import (
    Text,
    const_u64,
    load_word,
    nothing,
    trailing_zeros,
    u8,
    u32,
    u64,
)
from cython.cimports.unriddle.puzzles.octopus.masks import top_bits

Level: Any = cython.fused_type(cython.uchar, cython.ushort, cython.ulonglong)

_BLOCK = cython.declare(const_u64, 64)  # cells; a state is padded with zeros to whole blocks
_FIRST_FLASHES = cython.declare(const_u64, 256)  # few enough that their cascades stay in the cache
_FLASHES_A_SLICE = cython.declare(const_u64, 1 << 18)
_CELLS_WORTH_THE_GIL = cython.declare(const_u64, 2048)  # a smaller step is over too soon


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

    size: u64
    padded_size: u64
    width: u64
    degree: u64
    base: u64
    tables: object  # keeps the next two alive
    kinds: Text
    offsets: cython.p_int
    # How far the step has come. The cells from `head` to `end` of the queue have yet to give.
    scanned: u64
    queue: cython.p_uint
    head: u64
    end: u64
    flashes: u64

    def __init__(self, kinds: bytes, offsets: bytes, degree: int, base: int, width: int) -> None:
        self.tables, self.kinds = (kinds, offsets), kinds
        self.offsets = cython.cast(cython.p_int, PyBytes_AS_STRING(offsets))
        self.degree, self.base, self.width = degree, base, width
        self.size = len(kinds)
        self.padded_size = (self.size + _BLOCK - 1) // _BLOCK * _BLOCK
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
        flashes: u64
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
) -> u64:
    """Fill in the cells of `later`, and return how many flashed."""
    rules.scanned = rules.head = rules.end = rules.flashes = 0
    if rules.size < _CELLS_WORTH_THE_GIL:
        _gain(rules, old, new, gain)
        _flash_slice(rules, old, new, gain)
        later.highest = _reset(rules, new)
        return rules.flashes
    with cython.nogil:
        _gain(rules, old, new, gain)
        while _flash_slice(rules, old, new, gain):
            with cython.gil:
                PyErr_CheckSignals()
        later.highest = _reset(rules, new)
    return rules.flashes


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gain(
    rules: Stepper, old: cython.pointer[Level], new: cython.pointer[Level], gain: u64
) -> nothing:
    added: Level = gain
    padded_size: u64 = rules.padded_size  # a local, or the loop is not vectorised
    cell: u64
    for cell in range(padded_size):
        new[cell] = old[cell] + added
    memset(cython.address(new[rules.size]), 0, (padded_size - rules.size) * rules.width)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _flash_slice(
    rules: Stepper, old: cython.pointer[Level], new: cython.pointer[Level], gain: u64
) -> cython.bint:
    """Spread some of the step's flashes, and return whether there may be more."""
    until: u64 = rules.flashes + _FLASHES_A_SLICE
    while rules.flashes < until:
        if rules.head == rules.end:
            if rules.scanned >= rules.size:
                return False
            _queue_first_flashes(rules, old, gain)
        if rules.degree == 8:  # a constant lets the compiler unroll the usual case
            _spread(rules, new, 8)
        else:
            _spread(rules, new, rules.degree)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _queue_first_flashes(rules: Stepper, old: cython.pointer[Level], gain: u64) -> nothing:
    """Start the queue afresh with the next few cells that the gain alone brings to the base."""
    ready: Level = rules.base - gain
    queue: cython.p_uint = rules.queue
    marks = cython.declare(u8[64])
    size: u64 = rules.size
    first: u64 = rules.scanned
    end: u64 = 0
    cell: u64
    while first < size and end < _FIRST_FLASHES:
        for cell in range(_BLOCK):
            marks[cell] = 255 if old[first + cell] == ready else 0
        marked: u64 = top_bits(marks)
        if size - first < _BLOCK:
            marked &= (cython.cast(u64, 1) << (size - first)) - 1
        while marked:
            queue[end] = first + trailing_zeros(marked)
            end += 1
            marked &= marked - 1
        first += _BLOCK
    rules.scanned, rules.head, rules.end = first, 0, end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spread(rules: Stepper, cells: cython.pointer[Level], degree: u64) -> nothing:
    """Let queued cells give to their neighbours, until none is left or a slice is done."""
    base: Level = rules.base
    kinds: Text = rules.kinds
    offsets: cython.p_int = rules.offsets
    queue: cython.p_uint = rules.queue
    head: u64 = rules.head
    end: u64 = rules.end
    stop: u64 = head + _FLASHES_A_SLICE
    index: u64
    while head < min(end, stop):
        cell: u64 = queue[head]
        head += 1
        around = cython.address(offsets[kinds[cell] * degree])
        for index in range(degree):
            neighbour: u64 = cell + around[index]
            level: Level = cells[neighbour] + 1
            cells[neighbour] = level
            queue[end] = neighbour
            end += level == base
    rules.flashes += head - rules.head
    rules.head, rules.end = head, end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _reset(rules: Stepper, cells: cython.pointer[Level]) -> u64:
    """Zero the cells that flashed, and return the highest."""
    base: Level = rules.base
    padded_size: u64 = rules.padded_size
    highest: Level = 0
    cell: u64
    for cell in range(padded_size):
        cells[cell] = cells[cell] if cells[cell] < base else 0
    for cell in range(padded_size):  # gcc vectorises the two loops only apart
        highest = max(highest, cells[cell])
    return highest


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fingerprint(data: cython.p_uchar, length: u64) -> u64:
    """Hash whole 32-byte blocks, in four chains so that the multiplications overlap."""
    a: u64 = 0
    b: u64 = 0
    c: u64 = 0
    d: u64 = 0
    at: u64 = 0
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
