"""A small floor, held as the highest brick over each of its cells."""

from typing import Any

import cython
from cython.cimports.unriddle._native.native import i64, nothing, table_alloc, table_free
from cython.cimports.unriddle.puzzles.bricks.falling import Falls, land, meet, next_box
from cython.cimports.unriddle.puzzles.bricks.layout import (
    Boxes,
    Footprint,
    Summit,
    Summits,
    depth_of,
    width_of,
)


@cython.final
@cython.cclass
class HeightMap:
    """Declines a floor with many cells for each brick, and bricks that cover many each."""

    settling: Any  # owns `fall`
    fall: Falls
    cells: Summits
    size: i64  # in bytes

    def __init__(self, settling: Any) -> None:
        self.settling, self.fall = (
            settling,
            cython.cast(Falls, cython.cast(cython.size_t, settling.address())),
        )
        area: cython.double = width_of(self.fall.floor) * depth_of(self.fall.floor)
        if area <= 2 * self.fall.count + 4096 and self.fall.areas <= 64.0 * self.fall.count:
            self.size = cython.cast(i64, area) * cython.sizeof(Summit)
            self.cells = cython.cast(Summits, table_alloc(self.size))
            if not self.cells:
                raise MemoryError

    def __dealloc__(self) -> None:
        table_free(self.cells, self.size)

    def drop_batch(self) -> bool:
        if not self.cells:
            return False
        with cython.nogil:
            box: Boxes = next_box(self.fall)
            while box:
                self._drop(box)
                box = next_box(self.fall)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _drop(self, box: Boxes) -> nothing:
        fall: Falls = self.fall
        base: Footprint = box.base
        floor: Footprint = fall.floor
        stride: i64 = floor.x2 - floor.x1 + 1
        corner: Summits = self.cells + (base.y1 - floor.y1) * stride + (base.x1 - floor.x1)
        width: i64 = base.x2 - base.x1 + 1
        depth: i64 = base.y2 - base.y1 + 1
        x: i64
        y: i64
        for y in range(depth):
            for x in range(width):
                meet(fall, corner[y * stride + x])
        landed: Summit = land(fall, box)
        for y in range(depth):
            for x in range(width):
                corner[y * stride + x] = landed
        fall.work += width * depth
