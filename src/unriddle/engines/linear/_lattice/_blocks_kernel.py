"""Block reduction (BKZ, Schnorr and Euchner) in doubles, of a basis that is reduced already.

It only steers, so it has no twin and needs no error bounds: its result is a change of basis, which
the caller checks exactly. A row holds a vector, and then that vector's row of the change.

    improve -> lll -> orthogonalise, shorten
            -> shortest -> insert -> lll
"""

# Also built for: avx2

import cython
from cython import bint, cast, double, sizeof
from cython.cimports.libc.math import fabs, fmin, rint
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import const_i64, i64, nothing
from cython.cimports.unriddle.engines.linear.doubles import Doubles, Lanes, Level, Levels, Own

_MOST_STEPS = cython.declare(const_i64, 20_000)  # of one LLL, which rounding could keep going
_MOST_NODES = cython.declare(const_i64, 2_000_000)  # in one block


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def dot(first: Doubles, second: Doubles, count: i64) -> double:
    totals = cython.declare(Lanes, [0, 0, 0, 0])
    start: i64
    lane: i64
    for start in range(0, count - 3, 4):
        for lane in range(4):
            totals[lane] += first[start + lane] * second[start + lane]
    for lane in range(count & -4, count):
        totals[0] += first[lane] * second[lane]
    total: double = (totals[0] + totals[2]) + (totals[1] + totals[3])
    return total


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def add(row: Own, times: double, other: Own, count: i64) -> nothing:
    at: i64
    for at in range(count):
        row[at] += times * other[at]


@cython.final
@cython.cclass
@cython.infer_types(True)  # loop counters are C integers
class Basis:
    count: i64
    entries: i64
    width: i64  # of a row
    ready: i64  # so many rows are reduced, and have their slopes and squares
    rows: Doubles  # and a spare one
    slopes: Doubles
    squares: Doubles
    products: Doubles  # of one row with each axis
    best: Doubles  # the coordinates of a block's shortest vector
    levels: Levels

    def __init__(self, vectors: list[list[float]]) -> None:
        self.count, self.entries = len(vectors), len(vectors[0])
        self.width = self.entries + self.count
        cells = (self.count + 1) * self.width
        self.rows = cast(Doubles, calloc(cells + self.count * (self.count + 3), sizeof(double)))
        self.levels = cast(Levels, calloc(self.count + 1, sizeof(Level)))
        if not self.rows or not self.levels:
            raise MemoryError
        self.slopes = self.rows + cells
        self.squares = self.slopes + self.count * self.count
        self.products, self.best = self.squares + self.count, self.squares + 2 * self.count
        for index in range(self.count):
            self.row(index)[self.entries + index] = 1
            for at in range(self.entries):
                self.row(index)[at] = vectors[index][at]

    def __dealloc__(self) -> None:
        free(self.rows)
        free(self.levels)

    def change(self) -> list[list[float]]:
        return [
            [self.row(index)[at] for at in range(self.entries, self.width)]
            for index in range(self.count)
        ]

    def improve(self, start: i64, size: i64) -> bool:
        """Put a block's shortest vector first. False if it was there, or doubles will not do."""
        end: i64 = min(start + size, self.count)
        with cython.nogil:
            found = self.lll(end) and self.shortest(start, end)
            if found:
                self.insert(start, end)
            self.lll(end)
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, index: i64) -> Doubles:
        return self.rows + index * self.width

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def swap_back(self, index: i64) -> nothing:
        size = self.width * sizeof(double)
        memcpy(self.row(self.count), self.row(index), size)
        memcpy(self.row(index), self.row(index - 1), size)
        memcpy(self.row(index - 1), self.row(self.count), size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def orthogonalise(self, index: i64) -> nothing:
        for other in range(index + 1):
            product = dot(self.row(index), self.row(other), self.entries)
            product -= dot(self.slopes + other * self.count, self.products, other)
            self.products[other] = product
            if other < index:
                self.slopes[index * self.count + other] = product / self.squares[other]
        self.squares[index] = self.products[index]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def shorten(self, index: i64) -> bint:
        """Take earlier rows from this one. False if it was so long that its slopes are spoilt."""
        slopes = self.slopes + index * self.count
        sound: bint = True
        for other in range(index - 1, -1, -1):
            if fabs(slopes[other]) > 0.51:
                times = rint(slopes[other])
                add(self.row(index), -times, self.row(other), self.width)
                add(slopes, -times, self.slopes + other * self.count, other)
                slopes[other] -= times
                sound = sound and fabs(times) < 64
        return sound

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def lll(self, end: i64) -> bint:
        steps: i64 = 0
        while self.ready < end and steps < _MOST_STEPS:
            index, steps = self.ready, steps + 1
            self.orthogonalise(index)
            if not self.shorten(index):
                continue
            slopes, square = self.slopes + index * self.count, self.squares[index]
            if not square > 0:
                return False
            while index:
                earlier = square + slopes[index - 1] * slopes[index - 1] * self.squares[index - 1]
                if earlier >= 0.99 * self.squares[index - 1]:
                    break
                self.swap_back(index)
                index, square = index - 1, earlier
            if index < self.ready:
                memcpy(self.slopes + index * self.count, slopes, index * sizeof(double))
            self.squares[index], self.ready = square, index + 1
        done: bint = self.ready >= end
        return done

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def shortest(self, start: i64, end: i64) -> bint:
        """Seek a vector of the block that is shorter than its first, and leave it in `best`."""
        levels, record = self.levels, 0.99 * self.squares[start]
        found: bint = False
        for at in range(start, end + 1):
            levels[at].value = levels[at].offset = levels[at].length = levels[at].up = 0
            levels[at].bound = fmin(1, 0.25 + (end - at) / cast(double, end - start))  # prunes
        depth, nodes = start, cast(i64, 0)
        levels[start].value = 1
        while depth < end and nodes < _MOST_NODES:
            level, nodes = levels + depth, nodes + 1
            along = level.value + level.offset
            level.length = level[1].length + along * along * self.squares[depth]
            if level.length >= record * level.bound:
                depth, level = depth + 1, level + 1
            elif depth > start:
                depth, level = depth - 1, level - 1
                offset: double = 0
                for at in range(depth + 1, end):
                    offset += levels[at].value * self.slopes[at * self.count + depth]
                level.offset, level.value = offset, rint(-offset)
                level.up = 1 if level.value + offset < 0 else -1
                continue
            else:
                record, found = level.length, True
                for at in range(start, end):
                    self.best[at] = levels[at].value
            if depth < end and level[1].length == 0:  # a vector's negative need not be tried
                level.value += 1
            else:  # zigzag outwards
                level.value += level.up
                level.up = -level.up - (1 if level.up > 0 else -1)
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def insert(self, start: i64, end: i64) -> nothing:
        """Make `best` the block's first row, by Euclid's algorithm on its coordinates."""
        best = self.best
        for at in range(end - 1, start, -1):
            while fabs(best[at]) > 0:
                times = rint(best[at - 1] / best[at])
                add(self.row(at), times, self.row(at - 1), self.width)
                self.swap_back(at)
                best[at - 1], best[at] = best[at], best[at - 1] - times * best[at]
        self.ready = start
