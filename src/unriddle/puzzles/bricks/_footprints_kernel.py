"""Any floor at all, held as a k-d tree of the bricks' distinct footprints.

Each region knows its bounds and its highest brick. A leaf is one footprint.
"""

from typing import Any

import cython
from cython.cimports.unriddle._native.native import (
    const_i64,
    i32,
    i64,
    nothing,
    table_alloc,
    table_free,
    u32,
)
from cython.cimports.unriddle.puzzles.bricks.falling import Falls, land, meet, next_box
from cython.cimports.unriddle.puzzles.bricks.layout import (
    Boxes,
    Footprint,
    Region,
    Regions,
    Sortable,
    Sortables,
    Summit,
    crosses,
    depth_of,
    edge_of,
    union_of,
    width_of,
)

_SLICE = cython.declare(const_i64, 1 << 19)  # bricks surveyed between ticks, while building


@cython.final
@cython.cclass
class FootprintTree:
    """Never declines."""

    settling: Any  # owns `fall`
    fall: Falls
    tick: Any
    surveyed: i64
    table_size: i64
    regions: Regions  # 0 is the root. The other two arrays follow in its table
    size: u32
    waiting: Sortables  # a heap of regions, the highest first
    leaf_of: cython.pointer[u32]  # by brick

    def __init__(self, settling: Any, tick: Any) -> None:
        self.settling, self.fall = (
            settling,
            cython.cast(Falls, cython.cast(cython.size_t, settling.address())),
        )
        self.tick, self.size = tick, 1
        count: i64 = self.fall.count
        self.table_size = count * (2 * cython.sizeof(Region) + cython.sizeof(Sortable) + 4)
        self.regions = cython.cast(Regions, table_alloc(self.table_size))
        if not self.regions:
            raise MemoryError
        self.waiting = cython.cast(Sortables, self.regions + 2 * count)
        self.leaf_of = cython.cast(cython.pointer[u32], self.waiting + count)
        bricks = cython.cast(cython.pointer[u32], self.waiting)  # which is not yet in use
        index: i64
        with cython.nogil:
            for index in range(count):
                bricks[index] = index
            self._split(0, bricks, count)

    def __dealloc__(self) -> None:
        table_free(self.regions, self.table_size)

    def drop_batch(self) -> bool:
        with cython.nogil:
            box: Boxes = next_box(self.fall)
            while box:
                self.fall.obstacle = self._obstacle(self.regions, box)
                if not self.fall.obstacle:
                    self._look_under(box)
                    self._cover(box - self.fall.boxes, land(self.fall, box))
                box = next_box(self.fall)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split(self, region: u32, bricks: cython.pointer[u32], count: i64) -> cython.int:
        """Build the subtree of these bricks, splitting at a pseudo-random one."""
        chance: i64 = (region + count) * 1640531527 >> 8
        edge: i32 = self._survey(self.regions + region, bricks, count, chance & 2)
        self.surveyed += count
        if self.surveyed > _SLICE:
            self.surveyed = 0
            with cython.gil:
                self.tick(0)
        index: i64
        if edge < 0:
            for index in range(count):
                self.leaf_of[bricks[index]] = region
            return 0
        pivot: i64 = edge_of(self.fall.boxes + bricks[(chance >> 2) % count], edge)
        lower: i64 = 0
        while not lower:  # twice, if the pivot was the least
            for index in range(count):
                if edge_of(self.fall.boxes + bricks[index], edge) < pivot:
                    bricks[index], bricks[lower] = bricks[lower], bricks[index]
                    lower += 1
            pivot += 1
        halves: u32 = self.size
        self.size += 2
        self.regions[region].halves = halves
        self.regions[halves].parent = self.regions[halves + 1].parent = region
        self._split(halves, bricks, lower)
        return self._split(halves + 1, bricks + lower, count - lower)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _survey(self, region: Regions, bricks: cython.pointer[u32], count: i64, far: i32) -> i32:
        """Set the bounds. Returns an edge in which the bricks differ, or -1 if there is none.

        It is across the axis on which they are narrowest, and the far one if `far` is 2.
        """
        first: Boxes = self.fall.boxes + bricks[0]
        bounds: Footprint = first.base
        widths: cython.double = 0
        depths: cython.double = 0
        differing: i32 = 0
        index: i64
        edge: i32
        for index in range(count):
            box: Boxes = self.fall.boxes + bricks[index]
            bounds = union_of(bounds, box.base)
            widths, depths = widths + width_of(box.base), depths + depth_of(box.base)
            for edge in range(4):
                differing |= (edge_of(box, edge) != edge_of(first, edge)) << edge
        region.bounds = bounds
        edge = (widths * depth_of(bounds) > depths * width_of(bounds)) + far
        for index in range(4):
            if not differing >> edge & 1:
                edge ^= 2 + (index & 1)
        return edge if differing else -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _obstacle(self, region: Regions, box: Boxes) -> i64:
        """Return a node of this subtree that overlaps the box before the fall, or 0."""
        if region.summit.ceiling < box.z1 or not crosses(region.bounds, box.base):
            return 0
        if not region.halves:
            return region.summit.node
        self.fall.work += 2
        halves: Regions = self.regions + region.halves
        return self._obstacle(halves, box) or self._obstacle(halves + 1, box)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _look_under(self, box: Boxes) -> nothing:
        """Search the highest subtrees first, so as to visit nothing below where the box lands."""
        size: i64 = _push(self.waiting, 0, Sortable(self.regions.summit.top, 0))
        while size and self.waiting.key >= max(self.fall.under.top, 1):
            region: Regions = self.regions + self.waiting.item
            size = _pop(self.waiting, size)
            while region.halves and crosses(region.bounds, box.base):
                self.fall.work += 4
                halves: Regions = self.regions + region.halves
                lower: u32 = halves[1].summit.top < halves[0].summit.top
                if halves[lower].summit.top and crosses(halves[lower].bounds, box.base):
                    later = Sortable(halves[lower].summit.top, region.halves + lower)
                    size = _push(self.waiting, size, later)
                region = halves + 1 - lower
            if crosses(region.bounds, box.base):
                meet(self.fall, region.summit)
                self.fall.work += 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _cover(self, brick: u32, landed: Summit) -> nothing:
        region: Regions = self.regions + self.leaf_of[brick]
        region.summit = landed
        while region != self.regions:
            region = self.regions + region.parent
            region.summit.top = max(region.summit.top, landed.top)
            region.summit.ceiling = max(region.summit.ceiling, landed.ceiling)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _push(heap: Sortables, size: i64, entry: Sortable) -> i64:
    at: i64 = size
    while at and heap[(at - 1) // 2].key < entry.key:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = entry
    return size + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pop(heap: Sortables, size: i64) -> i64:
    """Sink the hole at the top to a leaf, and fill it with the last entry."""
    size -= 1
    at: i64 = 0
    while 2 * at + 2 <= size:
        child: i64 = 2 * at + 1 + (heap[2 * at + 2].key > heap[2 * at + 1].key)
        heap[at] = heap[child]
        at = child
    if at < size:
        _push(heap, at, heap[size])
    return size
