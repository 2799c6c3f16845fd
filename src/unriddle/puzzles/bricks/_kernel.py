"""Any boxes, at a cost that follows their number and their contacts, not their coordinates.

A radix sort puts the bricks in order of height. What lies under each comes from a height map when
the floor is small, and otherwise from a k-d tree of the distinct footprints, where each subtree
knows its bounding box and its highest brick. The dominator tree grows on the way, with the jump
pointers of `engines.dominators`.

Coordinates have at most 18 digits. A brick never rises, so heights and differences fit 64 bits.
"""

from typing import Any

import cython
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import (
    const_i64,
    i32,
    i64,
    nothing,
    prefetch,
    table_alloc,
    table_free,
    u32,
)
from cython.cimports.unriddle.puzzles.bricks.layout import (
    Box,
    Boxes,
    Node,
    Nodes,
    Region,
    Regions,
    Sortable,
    Sortables,
    Summit,
    Summits,
)

_SLICE = cython.declare(const_i64, 1 << 21)  # units of work between ticks


@cython.final
@cython.cclass
class _Table:
    """Zeroed memory, freed with its owner."""

    start: cython.p_void
    size: i64

    def __init__(self, size: i64) -> None:
        self.start, self.size = table_alloc(size), size
        if not self.start:
            raise MemoryError

    def __dealloc__(self) -> None:
        table_free(self.start, self.size)


@cython.final
@cython.cclass
class Settling:
    """One fall of the packed boxes. `tick(bricks done, contacts kept)` may raise to stop it."""

    owned: list[Any]
    tick: Any
    boxes: Boxes
    count: i64
    work: i64
    done: i64
    order: Sortables  # by node - 1; once a brick has settled, its key is its z
    tree: Nodes
    floor: Box
    cells: Summits  # the height map, if there is one
    regions: Regions  # or else the k-d tree; 0 is its root
    region_count: u32
    leaf_of: cython.pointer[u32]
    waiting: Sortables  # a heap of regions, the highest first
    supports: cython.pointer[u32]  # of every node if they are kept, else of the latest
    listed: i64
    capacity: i64

    def __init__(self, packed: bytearray, tick: Any) -> None:
        self.owned, self.tick = [packed], tick
        self.boxes = cython.cast(Boxes, cython.cast(cython.p_char, packed))
        self.count = len(packed) // cython.sizeof(Box)

    def __dealloc__(self) -> None:
        free(self.supports)

    def run(self, keep_supports: cython.bint) -> tuple[int, int] | None:
        """Settle the bricks. Returns the places in the input of two that overlap, or None."""
        self.order = cython.cast(Sortables, self._table(self.count * cython.sizeof(Sortable)))
        self._sort(_Table(self.count * cython.sizeof(Sortable)))
        self._index_floor()
        self.tree = cython.cast(Nodes, self._table((self.count + 1) * cython.sizeof(Node)))
        obstacle: i64 = 0
        with cython.nogil:
            while self.done < self.count and not obstacle:
                if self.done + 16 < self.count:
                    soon: Boxes = self.boxes + self.order[self.done + 16].item
                    prefetch(soon)
                    prefetch(cython.address(soon.z2))
                self.done += 1
                obstacle = self._drop(self.done, keep_supports)
        return (self.order[obstacle - 1].item, self.order[self.done - 1].item) if obstacle else None

    def totals(self) -> tuple[int, int]:
        """Return both parts, once `run` has found no overlap."""
        safe: i64 = 0
        total: i64 = 0
        node: i64
        for node in range(1, self.count + 1):
            self.tree[node].falls = 0
        for node in range(self.count, 0, -1):
            self.tree[self.tree[node].parent].falls += self.tree[node].falls + 1
            safe += self.tree[node].falls == 0
            total += self.tree[node].falls
        return safe, total

    def columns(self) -> list[Any]:
        """Return the fields of `_plain.Columns`, once `run` has kept the supports."""
        self.totals()
        table, supports = bytearray(32 * self.count), bytearray(4 * self.listed)
        column = cython.cast(cython.pointer[i64], cython.cast(cython.p_char, table))
        support = cython.cast(cython.pointer[u32], cython.cast(cython.p_char, supports))
        index: i64
        for index in range(self.count):
            brick: u32 = self.order[index].item
            column[brick] = self.order[index].key
            column[self.count + brick] = self.tree[index + 1].falls
            column[2 * self.count + brick] = self.tree[index].supports_end
            column[3 * self.count + brick] = self.tree[index + 1].supports_end
        for index in range(self.listed):
            support[index] = self.order[self.supports[index] - 1].item
        view = memoryview(table).cast("q")
        quarters = [view[index * self.count : (index + 1) * self.count] for index in range(4)]
        return [*quarters, memoryview(supports).cast("I")]

    @cython.cfunc
    def _table(self, size: i64) -> cython.p_void:
        table: _Table = _Table(size)
        self.owned.append(table)
        return table.start

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _spend(self, work: i64) -> cython.int:
        self.work += work
        if self.work > _SLICE:
            self.work = 0
            with cython.gil:
                self.tick(self.done, self.listed)
        return 0

    @cython.cfunc
    def _sort(self, scratch: _Table) -> None:
        source: Sortables = self.order
        target: Sortables = cython.cast(Sortables, scratch.start)
        places = cython.declare(u32[2048])
        used_bits: i64 = 0
        shift: i32 = 0
        index: i64
        with cython.nogil:
            for index in range(self.count):
                source[index] = Sortable(self.boxes[index].z1, index)
                used_bits |= source[index].key
            while shift < 64 and used_bits >> shift:
                memset(places, 0, cython.sizeof(places))
                for index in range(self.count):
                    places[source[index].key >> shift & 2047] += 1
                place: u32 = 0
                for index in range(2048):
                    places[index], place = place, place + places[index]
                for index in range(self.count):
                    digit: i64 = source[index].key >> shift & 2047
                    target[places[digit]] = source[index]
                    places[digit] += 1
                source, target = target, source
                shift += 11
                self._spend(self.count)
            if source != self.order:
                memcpy(self.order, source, self.count * cython.sizeof(Sortable))

    @cython.cfunc
    def _index_floor(self) -> None:
        """Choose a height map if it is small and the bricks cover few cells each; else the tree."""
        memcpy(self.floor.edge, self.boxes[0].edge, 32)
        covered: cython.double = 0  # floating point only chooses between two exact routes
        index: i64
        for index in range(self.count):
            _include(self.floor.edge, self.boxes[index].edge)
            covered += _side(self.boxes[index].edge, 0) * _side(self.boxes[index].edge, 1)
        area: cython.double = _side(self.floor.edge, 0) * _side(self.floor.edge, 1)
        if area <= 2 * self.count + 4096 and covered <= 64.0 * self.count:
            size: i64 = cython.cast(i64, area) * cython.sizeof(Summit)
            self.cells = cython.cast(Summits, self._table(size))
            return
        self.regions = cython.cast(Regions, self._table(2 * self.count * cython.sizeof(Region)))
        self.leaf_of = cython.cast(cython.pointer[u32], self._table(4 * self.count))
        self.waiting = cython.cast(Sortables, self._table(self.count * cython.sizeof(Sortable)))
        scratch: _Table = _Table(4 * self.count)
        bricks = cython.cast(cython.pointer[u32], scratch.start)
        for index in range(self.count):
            bricks[index] = index
        self.region_count = 1
        with cython.nogil:
            self._split(0, bricks, self.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split(self, region: u32, bricks: cython.pointer[u32], count: i64) -> cython.int:
        """Build the subtree for these bricks. A leaf is one footprint, however many share it."""
        edge: cython.pointer[i64] = self.regions[region].edge
        memcpy(edge, self.boxes[bricks[0]].edge, 32)
        width: cython.double = 0
        depth: cython.double = 0
        differing: i32 = 0
        index: i64
        side: i32
        for index in range(count):
            own: cython.pointer[i64] = self.boxes[bricks[index]].edge
            _include(edge, own)
            width, depth = width + _side(own, 0), depth + _side(own, 1)
            for side in range(4):
                differing |= (own[side] != self.boxes[bricks[0]].edge[side]) << side
        self._spend(4 * count)
        if not differing:
            for index in range(count):
                self.leaf_of[bricks[index]] = region
            return 0
        # Split at a pseudo-random brick, across the axis on which the bricks are narrowest.
        chance: i64 = (region + count) * 1640531527 >> 8
        side = (width * _side(edge, 1) > depth * _side(edge, 0)) + (chance & 2)
        for index in range(4):
            if not differing >> side & 1:
                side ^= 2 + (index & 1)
        pivot: i64 = self.boxes[bricks[(chance >> 2) % count]].edge[side]
        lower: i64 = 0
        while not lower:  # twice, if the pivot was the least
            for index in range(count):
                if self.boxes[bricks[index]].edge[side] < pivot:
                    bricks[index], bricks[lower] = bricks[lower], bricks[index]
                    lower += 1
            pivot += 1
        halves: u32 = self.region_count
        self.region_count += 2
        self.regions[region].halves = halves
        self.regions[halves].parent = self.regions[halves + 1].parent = region
        self._split(halves, bricks, lower)
        return self._split(halves + 1, bricks + lower, count - lower)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _drop(self, node: u32, keep_supports: cython.bint) -> i64:
        """Settle one brick. Returns a node that it overlaps, or 0."""
        brick: u32 = self.order[node - 1].item
        box: Boxes = self.boxes + brick
        if not keep_supports:
            self.listed = 0
        first: i64 = self.listed
        under = Summit(0, 0, 0)  # its `node` is the one with the highest ceiling
        width: i64 = self.floor.edge[2] - self.floor.edge[0] + 1
        corner: Summits = self.cells
        if corner:
            corner += (box.edge[1] - self.floor.edge[1]) * width
            corner += box.edge[0] - self.floor.edge[0]
            x: i64
            y: i64
            for y in range(box.edge[3] - box.edge[1] + 1):
                for x in range(box.edge[2] - box.edge[0] + 1):
                    self._meet(corner + y * width + x, cython.address(under), node, first)
        else:
            obstacle: i64 = self._obstacle(self.regions, box)
            if obstacle:
                return obstacle
            self._look_under(box, cython.address(under), node, first)
        if under.ceiling >= box.z1:
            return under.node

        landed = Summit(under.top + 1 + box.z2 - box.z1, box.z2, node)
        if corner:
            for y in range(box.edge[3] - box.edge[1] + 1):
                for x in range(box.edge[2] - box.edge[0] + 1):
                    corner[y * width + x] = landed
        else:
            region: Regions = self.regions + self.leaf_of[brick]
            region.summit = landed
            while region != self.regions:
                region = self.regions + region.parent
                region.summit.top = max(region.summit.top, landed.top)
                region.summit.ceiling = max(region.summit.ceiling, landed.ceiling)
        self.order[node - 1].key = under.top + 1
        self.tree[node].supports_end = self.listed
        _adopt(self.tree, node, self.supports + first, self.listed - first)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _obstacle(self, region: Regions, box: Boxes) -> i64:
        """Return a node of this subtree that overlaps the box before the fall, or 0."""
        if region.summit.ceiling < box.z1 or not _crosses(region, box):
            return 0
        if not region.halves:
            return region.summit.node
        self._spend(2)
        halves: Regions = self.regions + region.halves
        return self._obstacle(halves, box) or self._obstacle(halves + 1, box)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _look_under(self, box: Boxes, under: Summits, node: u32, first: i64) -> cython.int:
        """Search the highest subtrees first, so as to visit nothing below where the box lands."""
        size: i64 = _push(self.waiting, 0, Sortable(self.regions.summit.top, 0))
        while size and self.waiting.key >= max(under.top, 1):
            region: Regions = self.regions + self.waiting.item
            size = _pop(self.waiting, size)
            while region.halves and _crosses(region, box):
                self._spend(4)
                halves: Regions = self.regions + region.halves
                lower: u32 = halves[1].summit.top < halves[0].summit.top
                if halves[lower].summit.top and _crosses(halves + lower, box):
                    later = Sortable(halves[lower].summit.top, region.halves + lower)
                    size = _push(self.waiting, size, later)
                region = halves + 1 - lower
            if _crosses(region, box):
                self._meet(cython.address(region.summit), under, node, first)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _meet(self, summit: Summits, under: Summits, node: u32, first: i64) -> cython.int:
        """Weigh a brick under `node`. The highest so far are listed in `supports`, from `first`."""
        if summit.ceiling > under.ceiling:
            under.ceiling, under.node = summit.ceiling, summit.node
        if summit.top > under.top:
            under.top, self.listed = summit.top, first
        if summit.node and summit.top == under.top and self.tree[summit.node].falls != node:
            self.tree[summit.node].falls = node
            if self.listed == self.capacity:
                self.capacity = 2 * self.capacity + 64
                grown = realloc(self.supports, 4 * self.capacity)
                if not grown:
                    with cython.gil:
                        raise MemoryError
                self.supports = cython.cast(cython.pointer[u32], grown)
            self.supports[self.listed] = summit.node
            self.listed += 1
        return self._spend(1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _include(bounds: cython.pointer[i64], edge: cython.pointer[i64]) -> nothing:
    bounds[0], bounds[1] = min(bounds[0], edge[0]), min(bounds[1], edge[1])
    bounds[2], bounds[3] = max(bounds[2], edge[2]), max(bounds[3], edge[3])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _crosses(region: Regions, box: Boxes) -> cython.bint:
    if region.edge[0] > box.edge[2] or region.edge[2] < box.edge[0]:
        return False
    return bool(region.edge[1] <= box.edge[3] and region.edge[3] >= box.edge[1])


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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _side(edge: cython.pointer[i64], axis: i32) -> cython.double:
    return cython.cast(cython.double, edge[axis + 2] - edge[axis] + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _adopt(tree: Nodes, node: u32, supports: cython.pointer[u32], count: i64) -> nothing:
    """Hang a node under the common ancestor of its supports."""
    parent: u32 = supports[0] if count else 0
    index: i64
    for index in range(1, count):
        other: u32 = supports[index]
        if tree[other].depth < tree[parent].depth:
            other, parent = parent, other
        while tree[other].depth > tree[parent].depth:
            far: u32 = tree[other].jump
            other = far if tree[far].depth >= tree[parent].depth else tree[other].parent
        while other != parent:
            if tree[other].jump == tree[parent].jump:
                other, parent = tree[other].parent, tree[parent].parent
            else:
                other, parent = tree[other].jump, tree[parent].jump
    hop: u32 = tree[parent].jump
    equal_jumps: cython.bint = (
        tree[parent].depth - tree[hop].depth == tree[hop].depth - tree[tree[hop].jump].depth
    )
    tree[node].parent, tree[node].depth = parent, tree[parent].depth + 1
    tree[node].jump = tree[hop].jump if equal_jumps else parent
