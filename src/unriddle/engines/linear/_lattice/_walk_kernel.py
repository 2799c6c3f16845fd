"""The depth-first walk of `_enumeration.plain_walk`, which it follows node for node.

Row k of `sums` is the partial sum w once the coordinates from k up are fixed, and row k of
`offsets` what they add to each t below. Rows are padded with zeros to a whole number of lanes, so
that the compiler can keep a lane's total in a vector register.
"""

# Also built for: avx2

from typing import Any

import cython
from cython import cast, double, sizeof
from cython.cimports.libc.math import ceil, fabs
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.unriddle._native.native import const_i64, i64, nothing
from cython.cimports.unriddle.engines.linear.doubles import Doubles, Lanes, Level, Levels, Own

_LANES = cython.declare(const_i64, 4)
_CLOSED = cython.declare(const_i64, 1 << 62)  # a coordinate too far out for any bound


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def step(new: Own, old: Own, times: double, axis: Own, count: i64) -> double:
    """Set new = old + times * axis, and return its 1-norm."""
    totals = cython.declare(Lanes, [0, 0, 0, 0])
    start: i64
    lane: i64
    for start in range(0, count, 4):
        for lane in range(4):
            new[start + lane] = old[start + lane] + times * axis[start + lane]
            totals[lane] += fabs(new[start + lane])
    total: double = (totals[0] + totals[2]) + (totals[1] + totals[3])
    return total


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def shift(new: Own, old: Own, times: double, slopes: Own, count: i64) -> nothing:
    start: i64
    lane: i64
    for start in range(0, count, 4):
        for lane in range(4):
            new[start + lane] = old[start + lane] + times * slopes[start + lane]


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def enter(level: Levels, offset: double) -> nothing:
    level.offset = offset
    level.up = ceil(-offset)
    level.down = level.up - 1


@cython.final
@cython.cclass
@cython.infer_types(True)  # loop counters are C integers
class Walk:
    """One walk over a frame with at least one axis."""

    count: i64  # of axes
    width: i64  # of a row
    depth: i64  # the level that is tried next
    margin: double
    axes: Doubles
    slopes: Doubles
    sums: Doubles
    offsets: Doubles
    levels: Levels

    def __init__(self, frame: Any, bounds: list[float]) -> None:
        self.count, self.margin = len(frame.axes), frame.margin
        self.width = (len(frame.rest) + _LANES - 1) // _LANES * _LANES
        cells, top = (self.count + 1) * self.width, self.count * self.width
        self.axes = cast(Doubles, calloc(4 * cells, sizeof(double)))
        self.levels = cast(Levels, calloc(self.count + 1, sizeof(Level)))
        if not self.axes or not self.levels:
            raise MemoryError
        self.slopes, self.sums = self.axes + cells, self.axes + 2 * cells
        self.offsets = self.axes + 3 * cells
        for row in range(self.count):
            self.levels[row].square, self.levels[row].bound = frame.squares[row], bounds[row]
            self.fill(self.axes + row * self.width, frame.axes[row])
            self.fill(self.slopes + row * self.width, frame.slopes[row])
        self.fill(self.sums + top, frame.rest)
        self.fill(self.offsets + top, frame.slopes[self.count])
        self.levels[self.count].length = frame.squares[self.count]
        self.depth = self.count - 1
        enter(self.levels + self.depth, self.offsets[top + self.depth])

    def __dealloc__(self) -> None:
        free(self.axes)
        free(self.levels)

    @cython.cfunc
    def fill(self, row: Doubles, values: list[float]) -> None:
        for at in range(len(values)):
            row[at] = values[at]

    def advance(self, most: i64) -> tuple[int, list[int] | None]:
        """Go on to the next leaf. Return the nodes tried, 0 at the end, and any coordinates."""
        with cython.nogil:
            nodes = self.run(most)
        if self.depth >= 0:
            return nodes, None
        self.depth = 0
        return nodes, [int(self.levels[at].value) for at in range(self.count)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, most: i64) -> i64:
        depth, width, count, margin = self.depth, self.width, self.count, self.margin
        nodes: i64 = 0
        while depth < count and nodes < most:
            level = self.levels + depth
            above, below = level.up + level.offset, level.down + level.offset
            rising: cython.bint = above <= -below
            along = above if rising else below
            length = level[1].length + along * along * level.square
            nodes += 1
            if length > level.bound:  # and the other direction is farther still
                depth += 1
                continue
            at = depth * width
            norm = step(self.sums + at, self.sums + at + width, along, self.axes + at, width)
            level.value, level.length = level.up if rising else level.down, length
            stride: double = _CLOSED if length > norm + margin else 1
            level.up += stride if rising else 0
            level.down -= 0 if rising else stride
            if stride > 1:
                continue
            if depth:
                row = self.offsets + at
                shift(row, row + width, level.value, self.slopes + at, depth)
                depth -= 1
                enter(level - 1, row[depth])
            elif self.in_cube():
                depth = -1
                break
        self.depth = depth
        return nodes

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def in_cube(self) -> cython.bint:
        at: i64 = 0
        while at < self.width and fabs(self.sums[at]) <= 1 + self.margin:
            at += 1
        inside: cython.bint = at == self.width
        return inside
