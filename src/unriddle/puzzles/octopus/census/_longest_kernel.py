"""Run hundreds of grids at once, a bit each in every vector (board.pxd), and guess their periods.

`_longest_trials.py` holds the plain twin, which defines the result. The map:

    Studio.run   one pass: load the lanes, step them, read the film, unload them
    _step        a step of every lane, however long its cascade; films it, and keeps the last
                 state in which the centre flashed
    _periods     reads one cell's reel, in all lanes together, trying each shift in turn

The film has a reel for each cell, and a reel has a slice for each step: the lanes that flashed.
"""

# Also built for: avx2, avx512

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.unriddle._native.native import (
    Text,
    const_u64,
    nothing,
    table_alloc,
    table_free,
    trailing_zeros,
    u64,
)
from cython.cimports.unriddle.puzzles.octopus.census.board import (
    LANES,
    Board,
    Layout,
    Slice,
    board_slices,
    copy_lanes,
    count_lanes,
    finish_step,
    lanes_word,
    no_lanes,
    put_lane,
    settle,
)

_STEPS_A_WATCH = cython.declare(const_u64, 256)
_STEPS_COMPARED = cython.declare(const_u64, 16)  # between looks at whether any lane still agrees


@cython.final
@cython.cclass
class Studio:
    """Steps grids `settling` times, and then films them. `around` is the table of a `Layout`."""

    lanes = cython.declare(u64, visibility="readonly")
    around: bytes  # keeps it alive
    layout: Layout[1]  # an array, so that its name is a pointer
    base: u64
    centre: u64
    settling: u64
    filmed: u64
    longest: u64
    size: u64
    now: Board
    kept: Board
    film: cython.pointer[Slice]

    def __init__(self, cells: int, base: int, centre: int, around: bytes, steps: Any) -> None:
        self.lanes, self.around, self.base, self.centre = LANES, around, base, centre
        self.settling, self.filmed, self.longest = steps
        self.layout.around = cython.cast(cython.p_uint, PyBytes_AS_STRING(around))
        self.layout.cells, self.layout.groups = cells, len(around) // (32 * cells)
        self.layout.planes = max(4, (base - 1).bit_length())
        self.layout.bias = (cython.cast(u64, 1) << self.layout.planes) - self.base
        slices: u64 = board_slices(self.layout)
        film: u64 = self.layout.cells * self.filmed
        self.size = (2 * slices + film) * cython.sizeof(Slice)
        self.now = cython.cast(Board, table_alloc(self.size))
        if not self.now:
            raise MemoryError
        self.kept, self.film = self.now + slices, self.now + 2 * slices

    def __dealloc__(self) -> None:
        table_free(self.now, self.size)

    def run(self, grids: bytes, watch: Callable[[], object]) -> tuple[bytes, bytes]:
        """Take a grid for each of some lanes. Return them, and 32 bits for each cell's period."""
        cells: u64 = self.layout.cells
        count: u64 = len(grids) // cells
        if count > LANES:
            raise ValueError("the grids do not fit the lanes")
        levels, periods = bytearray(count * cells), bytearray(4 * count * cells)
        found = cython.cast(cython.p_uint, cython.cast(cython.p_char, periods))
        lanes: Slice = _load(self, grids, count)
        end: u64 = self.settling + self.filmed
        first: u64 = 0
        step: u64
        cell: u64
        while first < end:
            watch()
            with cython.nogil:
                for step in range(first, min(end, first + _STEPS_A_WATCH)):
                    _step(self, lanes, step)
            first += _STEPS_A_WATCH
        for cell in range(cells):
            if not cell % 16:
                watch()
            with cython.nogil:  # a lane in which one cell has no period needs no more
                lanes &= ~_periods(self, cell, lanes, found)
        _unload(self, cython.cast(cython.p_uchar, levels), count)
        return bytes(levels), bytes(periods)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _load(studio: Studio, levels: Text, count: u64) -> Slice:
    """Put the grids in the first lanes, and return those."""
    cells: u64 = studio.layout.cells
    planes: u64 = studio.layout.planes
    lanes: Slice = no_lanes()
    lane: u64
    cell: u64
    plane: u64
    for lane in range(count):
        put_lane(cython.address(lanes), lane, 1)
        for cell in range(cells):
            level: u64 = levels[lane * cells + cell] + studio.layout.bias
            for plane in range(planes):
                put_lane(studio.now + cell * planes + plane, lane, level >> plane)
    return lanes


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unload(studio: Studio, levels: cython.p_uchar, count: u64) -> nothing:
    cells: u64 = studio.layout.cells
    planes: u64 = studio.layout.planes
    lane: u64
    cell: u64
    plane: u64
    for lane in range(count):
        for cell in range(cells):
            level: u64 = 0
            for plane in range(planes):
                level |= _bit(studio.kept + cell * planes + plane, lane) << plane
            levels[lane * cells + cell] = level - studio.layout.bias


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bit(lanes: cython.pointer[Slice], lane: u64) -> u64:
    words = cython.cast(cython.pointer[u64], lanes)
    bit: u64 = words[lane // 64] >> lane % 64 & 1
    return bit


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _step(studio: Studio, lanes: Slice, step: u64) -> nothing:
    spreading: Slice = settle(studio.layout, studio.now, lanes, no_lanes())
    while count_lanes(spreading):
        spreading = settle(studio.layout, studio.now, spreading, lanes)
    finish_step(studio.layout, studio.now, lanes)
    flashed: Board = studio.now + studio.layout.cells * studio.layout.planes
    cell: u64
    if step >= studio.settling:
        for cell in range(studio.layout.cells):
            studio.film[cell * studio.filmed + step - studio.settling] = flashed[cell]
    if step + studio.base >= studio.settling + studio.filmed:
        copy_lanes(studio.layout, studio.now, studio.kept, flashed[studio.centre])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _periods(studio: Studio, cell: u64, lanes: Slice, found: cython.p_uint) -> Slice:
    """Note the least shift under which each lane's reel agrees. Return the lanes that have none."""
    reel: Board = studio.film + cell * studio.filmed
    shift: u64 = 0
    step: u64
    word: u64
    while shift < studio.longest and count_lanes(lanes):
        shift += 1
        agree: Slice = lanes
        first: u64 = 0
        while first < studio.filmed - shift and count_lanes(agree):
            for step in range(first, min(first + _STEPS_COMPARED, studio.filmed - shift)):
                agree &= ~(reel[step] ^ reel[step + shift])
            first += _STEPS_COMPARED
        lanes &= ~agree
        for word in range(LANES // 64):
            bits: u64 = lanes_word(agree, word)
            while bits:
                found[(64 * word + trailing_zeros(bits)) * studio.layout.cells + cell] = shift
                bits &= bits - 1
    return lanes
