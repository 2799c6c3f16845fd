"""A wide floor, cut into a grid of buckets that are about twice as wide as a brick.

A bucket lists the bricks that reach into it, in order of height. A falling brick reads its few
buckets from the top, and stops at what is below its landing place. So when bricks are spread
evenly each costs the same, however many lie under it.
"""

from typing import Any

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.unriddle._native.native import const_i64, i64, nothing, table_alloc, table_free
from cython.cimports.unriddle.puzzles.bricks.falling import Falls, land, meet, next_box
from cython.cimports.unriddle.puzzles.bricks.layout import (
    Boxes,
    Bucket,
    Buckets,
    Entries,
    Entry,
    Footprint,
    Summit,
    crosses,
    depth_of,
    width_of,
)

_MOST_ENTRIES = cython.declare(const_i64, 5)  # for each brick, on average; an even spread has 2.25
_MOST_WORK = cython.declare(const_i64, 200)  # entries passed, likewise; beyond it a tree is faster


@cython.final
@cython.cclass
class BucketGrid:
    """Declines, at once or part of the way, bricks that crowd a few buckets or span many."""

    settling: Any  # owns `fall`
    fall: Falls
    x_scale: cython.double  # rounding keeps the order of coordinates, which is all that matters
    y_scale: cython.double
    columns: i64
    rows: i64
    buckets: Buckets
    entries: Entries
    entry_count: i64
    credit: i64  # work that may yet be done

    def __init__(self, settling: Any) -> None:
        self.settling, self.fall = (
            settling,
            cython.cast(Falls, cython.cast(cython.size_t, settling.address())),
        )
        self._choose_grid()
        size: i64 = self.columns * self.rows * cython.sizeof(Bucket)
        self.buckets = cython.cast(Buckets, table_alloc(size))
        if not self.buckets:
            raise MemoryError
        self.credit = 1000 * _MOST_WORK if self._share_out_entries() else -1

    def __dealloc__(self) -> None:
        table_free(self.buckets, self.columns * self.rows * cython.sizeof(Bucket))
        table_free(self.entries, self.entry_count * cython.sizeof(Entry))

    def drop_batch(self) -> bool:
        if self.credit < 0:
            return False
        before: i64 = self.fall.node
        with cython.nogil:
            box: Boxes = next_box(self.fall)
            while box:
                self._drop(box)
                box = next_box(self.fall)
        self.credit += (self.fall.node - before) * _MOST_WORK - self.fall.work
        return True

    @cython.cfunc
    def _choose_grid(self) -> None:
        fall: Falls = self.fall
        most: cython.double = 1 + fall.count // 4
        columns: cython.double = max(1.0, width_of(fall.floor) * fall.count / (2 * fall.widths))
        rows: cython.double = max(1.0, depth_of(fall.floor) * fall.count / (2 * fall.depths))
        columns = max(1.0, min(columns, most, sqrt(most * columns / rows)))
        self.columns = cython.cast(i64, columns)
        self.rows = cython.cast(i64, min(rows, most / self.columns))
        self.x_scale = self.columns / width_of(fall.floor)
        self.y_scale = self.rows / depth_of(fall.floor)

    @cython.cfunc
    def _share_out_entries(self) -> cython.bint:
        """Give each bucket room for its bricks, unless that takes too much."""
        sizes = cython.cast(cython.pointer[i64], self.buckets)  # packed at the table's start
        index: i64
        column: i64
        row: i64
        for index in range(self.fall.count):
            span: Footprint = self._span(self.fall.boxes[index].base)
            self.entry_count += (span.x2 - span.x1 + 1) * (span.y2 - span.y1 + 1)
            if self.entry_count > _MOST_ENTRIES * self.fall.count:
                return False
            for row in range(span.y1, span.y2 + 1):
                for column in range(span.x1, span.x2 + 1):
                    sizes[row * self.columns + column] += 1
        self.entries = cython.cast(Entries, table_alloc(self.entry_count * cython.sizeof(Entry)))
        if not self.entries:
            raise MemoryError
        start: Entries = self.entries + self.entry_count
        for index in range(self.columns * self.rows - 1, -1, -1):  # backwards, to spare `sizes`
            start -= sizes[index]
            self.buckets[index] = Bucket(start, start)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _span(self, base: Footprint) -> Footprint:
        """Return the columns and rows of the buckets that a footprint reaches."""
        left: i64 = self.fall.floor.x1
        front: i64 = self.fall.floor.y1
        return Footprint(
            min(cython.cast(i64, (base.x1 - left) * self.x_scale), self.columns - 1),
            min(cython.cast(i64, (base.y1 - front) * self.y_scale), self.rows - 1),
            min(cython.cast(i64, (base.x2 - left) * self.x_scale), self.columns - 1),
            min(cython.cast(i64, (base.y2 - front) * self.y_scale), self.rows - 1),
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _drop(self, box: Boxes) -> nothing:
        span: Footprint = self._span(box.base)
        column: i64
        row: i64
        for row in range(span.y1, span.y2 + 1):
            for column in range(span.x1, span.x2 + 1):
                _look_under(self.fall, self.buckets + row * self.columns + column, box)
        landed: Summit = land(self.fall, box)
        entry: Entry = Entry(landed.top, landed.ceiling, landed.node, box - self.fall.boxes)
        for row in range(span.y1, span.y2 + 1):
            for column in range(span.x1, span.x2 + 1):
                _insert(self.fall, self.buckets + row * self.columns + column, entry)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _look_under(fall: Falls, bucket: Buckets, box: Boxes) -> nothing:
    """Meet the bricks that may hold the box, or overlap it before the fall."""
    entry: Entries = bucket.end
    while entry != bucket.first:
        entry -= 1
        if entry.top < fall.under.top and entry.ceiling < box.z1:
            break
        other: Boxes = fall.boxes + entry.brick
        if crosses(other.base, box.base):
            meet(fall, Summit(entry.top, other.z2, entry.node))
    fall.work += 1 + (bucket.end - entry)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _insert(fall: Falls, bucket: Buckets, entry: Entry) -> nothing:
    place: Entries = bucket.end
    while place != bucket.first and (place - 1).top > entry.top:
        place[0] = (place - 1)[0]
        place.ceiling = max(place.ceiling, entry.ceiling)
        place -= 1
    if place != bucket.first:
        entry.ceiling = max(entry.ceiling, (place - 1).ceiling)
    place[0] = entry
    fall.work += bucket.end - place
    bucket.end += 1
