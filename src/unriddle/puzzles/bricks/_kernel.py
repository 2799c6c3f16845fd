"""Any boxes, at a cost that follows their number and their contacts, not their coordinates.

    Settling         sorts the bricks by height, and drops each in turn:
      _HeightMap       finds what lies under it, if the floor is small,
      _FootprintTree   or else a k-d tree of the distinct footprints does;
      _Landing         keeps the highest of those, which are its supports;
      _adopt           hangs it in the dominator tree, with the jumps of `engines.dominators`.
    _Workspace       owns the tables, and calls back as the work goes on.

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
    Footprint,
    Node,
    Nodes,
    Region,
    Regions,
    Sortable,
    Sortables,
    Summit,
    Summits,
    crosses,
    depth_of,
    edge_of,
    union_of,
    width_of,
)

_SLICE = cython.declare(const_i64, 1 << 21)  # units of work between ticks
_RADIX_BITS = cython.declare(const_i64, 11)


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
class _Workspace:
    owned: list[Any]
    tick: Any
    work: i64
    done: i64  # bricks
    contacts: i64

    def __init__(self, packed: bytearray, tick: Any) -> None:
        self.owned, self.tick = [packed], tick

    @cython.cfunc
    def table(self, size: i64) -> cython.p_void:
        table: _Table = _Table(size)
        self.owned.append(table)
        return table.start

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def spend(self, work: i64) -> cython.int:
        self.work += work
        if self.work > _SLICE:
            self.work = 0
            with cython.gil:
                self.tick(self.done, self.contacts)
        return 0


@cython.final
@cython.cclass
class _Landing:
    """The highest bricks met so far under the falling `node`: `supports[first:listed]`."""

    tree: Nodes
    node: u32
    under: Summit  # its `node` is the one with the highest ceiling
    supports: cython.pointer[u32]  # those of earlier nodes stay in front, if they are kept
    first: i64
    listed: i64
    capacity: i64

    def __dealloc__(self) -> None:
        free(self.supports)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def meet(self, summit: Summits) -> cython.int:
        if summit.ceiling > self.under.ceiling:
            self.under.ceiling, self.under.node = summit.ceiling, summit.node
        if summit.top > self.under.top:
            self.under.top, self.listed = summit.top, self.first
        highest: cython.bint = summit.node and summit.top == self.under.top
        if highest and self.tree[summit.node].falls != self.node:
            self.tree[summit.node].falls = self.node
            if self.listed == self.capacity:
                self._grow()
            self.supports[self.listed] = summit.node
            self.listed += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _grow(self) -> cython.int:
        self.capacity = 2 * self.capacity + 64
        grown = realloc(self.supports, self.capacity * cython.sizeof(u32))
        if not grown:
            with cython.gil:
                raise MemoryError
        self.supports = cython.cast(cython.pointer[u32], grown)
        return 0


@cython.final
@cython.cclass
class _HeightMap:
    """The highest brick over each cell of the floor."""

    floor: Footprint
    cells: Summits

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _row(self, y: i64, x: i64) -> Summits:
        width: i64 = self.floor.x2 - self.floor.x1 + 1
        return self.cells + (y - self.floor.y1) * width + (x - self.floor.x1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def look_under(self, base: Footprint, landing: _Landing) -> i64:
        """Returns the number of cells looked at."""
        x: i64
        y: i64
        for y in range(base.y1, base.y2 + 1):
            row: Summits = self._row(y, base.x1)
            for x in range(base.x2 - base.x1 + 1):
                landing.meet(row + x)
        return (base.x2 - base.x1 + 1) * (base.y2 - base.y1 + 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cover(self, base: Footprint, landed: Summit) -> nothing:
        x: i64
        y: i64
        for y in range(base.y1, base.y2 + 1):
            row: Summits = self._row(y, base.x1)
            for x in range(base.x2 - base.x1 + 1):
                row[x] = landed


@cython.final
@cython.cclass
class _FootprintTree:
    """Each region knows its bounds and its highest brick. A leaf is one footprint."""

    space: _Workspace
    boxes: Boxes
    regions: Regions  # 0 is the root
    size: u32
    leaf_of: cython.pointer[u32]  # by brick
    waiting: Sortables  # a heap of regions, the highest first

    @cython.cfunc
    def build(self, space: _Workspace, boxes: Boxes, count: i64) -> None:
        self.space, self.boxes, self.size = space, boxes, 1
        self.regions = cython.cast(Regions, space.table(2 * count * cython.sizeof(Region)))
        self.leaf_of = cython.cast(cython.pointer[u32], space.table(count * cython.sizeof(u32)))
        self.waiting = cython.cast(Sortables, space.table(count * cython.sizeof(Sortable)))
        scratch: _Table = _Table(count * cython.sizeof(u32))
        bricks = cython.cast(cython.pointer[u32], scratch.start)
        index: i64
        with cython.nogil:
            for index in range(count):
                bricks[index] = index
            self._split(0, bricks, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split(self, region: u32, bricks: cython.pointer[u32], count: i64) -> cython.int:
        """Build the subtree of these bricks, splitting at a pseudo-random one."""
        chance: i64 = (region + count) * 1640531527 >> 8
        edge: i32 = self._survey(self.regions + region, bricks, count, chance & 2)
        self.space.spend(4 * count)
        index: i64
        if edge < 0:
            for index in range(count):
                self.leaf_of[bricks[index]] = region
            return 0
        pivot: i64 = edge_of(self.boxes + bricks[(chance >> 2) % count], edge)
        lower: i64 = 0
        while not lower:  # twice, if the pivot was the least
            for index in range(count):
                if edge_of(self.boxes + bricks[index], edge) < pivot:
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
        first: Boxes = self.boxes + bricks[0]
        bounds: Footprint = first.base
        widths: cython.double = 0
        depths: cython.double = 0
        differing: i32 = 0
        index: i64
        edge: i32
        for index in range(count):
            box: Boxes = self.boxes + bricks[index]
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
    @cython.exceptval(-1)
    def obstacle(self, region: Regions, box: Boxes) -> i64:
        """Return a node of this subtree that overlaps the box before the fall, or 0."""
        if region.summit.ceiling < box.z1 or not crosses(region, box):
            return 0
        if not region.halves:
            return region.summit.node
        self.space.spend(2)
        halves: Regions = self.regions + region.halves
        return self.obstacle(halves, box) or self.obstacle(halves + 1, box)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def look_under(self, box: Boxes, landing: _Landing) -> cython.int:
        """Search the highest subtrees first, so as to visit nothing below where the box lands."""
        size: i64 = _push(self.waiting, 0, Sortable(self.regions.summit.top, 0))
        while size and self.waiting.key >= max(landing.under.top, 1):
            region: Regions = self.regions + self.waiting.item
            size = _pop(self.waiting, size)
            while region.halves and crosses(region, box):
                self.space.spend(4)
                halves: Regions = self.regions + region.halves
                lower: u32 = halves[1].summit.top < halves[0].summit.top
                if halves[lower].summit.top and crosses(halves + lower, box):
                    later = Sortable(halves[lower].summit.top, region.halves + lower)
                    size = _push(self.waiting, size, later)
                region = halves + 1 - lower
            if crosses(region, box):
                landing.meet(cython.address(region.summit))
                self.space.spend(1)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cover(self, brick: u32, landed: Summit) -> nothing:
        region: Regions = self.regions + self.leaf_of[brick]
        region.summit = landed
        while region != self.regions:
            region = self.regions + region.parent
            region.summit.top = max(region.summit.top, landed.top)
            region.summit.ceiling = max(region.summit.ceiling, landed.ceiling)


@cython.final
@cython.cclass
class Settling:
    """One fall of the packed boxes. `tick(bricks done, contacts kept)` may raise to stop it."""

    space: _Workspace
    boxes: Boxes
    count: i64
    order: Sortables  # by node - 1; once a brick has settled, its key is its z
    tree: Nodes
    landing: _Landing
    heights: _HeightMap  # in use if it has cells
    footprints: _FootprintTree

    def __init__(self, packed: bytearray, tick: Any) -> None:
        self.space, self.landing = _Workspace(packed, tick), _Landing()
        self.heights, self.footprints = _HeightMap(), _FootprintTree()
        self.boxes = cython.cast(Boxes, cython.cast(cython.p_char, packed))
        self.count = len(packed) // cython.sizeof(Box)

    def run(self, keep_supports: cython.bint) -> tuple[int, int] | None:
        """Settle the bricks. Returns the places in the input of two that overlap, or None."""
        self._sort()
        self._index_floor()
        self.tree = cython.cast(Nodes, self.space.table((self.count + 1) * cython.sizeof(Node)))
        self.landing.tree = self.tree
        node: i64 = 0
        obstacle: i64 = 0
        with cython.nogil:
            while node < self.count and not obstacle:
                if node + 16 < self.count:
                    soon: Boxes = self.boxes + self.order[node + 16].item
                    prefetch(soon)
                    prefetch(cython.address(soon.z2))
                node += 1
                self.space.done, self.space.contacts = node, self.landing.listed
                self.landing.first = self.landing.listed if keep_supports else 0
                obstacle = self._drop(node)
        return (self.order[obstacle - 1].item, self.order[node - 1].item) if obstacle else None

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
        table, supports = bytearray(32 * self.count), bytearray(4 * self.landing.listed)
        column = cython.cast(cython.pointer[i64], cython.cast(cython.p_char, table))
        support = cython.cast(cython.pointer[u32], cython.cast(cython.p_char, supports))
        index: i64
        for index in range(self.count):
            brick: u32 = self.order[index].item
            column[brick] = self.order[index].key
            column[self.count + brick] = self.tree[index + 1].falls
            column[2 * self.count + brick] = self.tree[index].supports_end
            column[3 * self.count + brick] = self.tree[index + 1].supports_end
        for index in range(self.landing.listed):
            support[index] = self.order[self.landing.supports[index] - 1].item
        view = memoryview(table).cast("q")
        quarters = [view[index * self.count : (index + 1) * self.count] for index in range(4)]
        return [*quarters, memoryview(supports).cast("I")]

    @cython.cfunc
    def _sort(self) -> None:
        """Fill `order` by a radix sort of the bottoms."""
        size: i64 = self.count * cython.sizeof(Sortable)
        self.order = cython.cast(Sortables, self.space.table(size))
        scratch: _Table = _Table(size)
        source: Sortables = self.order
        target: Sortables = cython.cast(Sortables, scratch.start)
        used_bits: i64 = 0
        shift: i32 = 0
        index: i64
        with cython.nogil:
            for index in range(self.count):
                source[index] = Sortable(self.boxes[index].z1, index)
                used_bits |= source[index].key
            while shift < 64 and used_bits >> shift:
                _sort_by_digit(source, target, self.count, shift)
                source, target = target, source
                shift += _RADIX_BITS
                self.space.spend(self.count)
            if source != self.order:
                memcpy(self.order, source, size)

    @cython.cfunc
    def _index_floor(self) -> None:
        """Choose a height map if it is small and the bricks cover few cells each; else the tree."""
        floor: Footprint = self.boxes[0].base
        covered: cython.double = 0  # floating point only chooses between two exact routes
        index: i64
        for index in range(self.count):
            floor = union_of(floor, self.boxes[index].base)
            covered += width_of(self.boxes[index].base) * depth_of(self.boxes[index].base)
        area: cython.double = width_of(floor) * depth_of(floor)
        if area <= 2 * self.count + 4096 and covered <= 64.0 * self.count:
            cells = self.space.table(cython.cast(i64, area) * cython.sizeof(Summit))
            self.heights.floor, self.heights.cells = floor, cython.cast(Summits, cells)
        else:
            self.footprints.build(self.space, self.boxes, self.count)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _drop(self, node: u32) -> i64:
        """Settle one brick. Returns a node that it overlaps, or 0."""
        brick: u32 = self.order[node - 1].item
        box: Boxes = self.boxes + brick
        first: i64 = self.landing.first
        self.landing.node, self.landing.listed, self.landing.under = node, first, Summit(0, 0, 0)
        if self.heights.cells:
            self.space.spend(self.heights.look_under(box.base, self.landing))
        else:
            obstacle: i64 = self.footprints.obstacle(self.footprints.regions, box)
            if obstacle:
                return obstacle
            self.footprints.look_under(box, self.landing)
        if self.landing.under.ceiling >= box.z1:
            return self.landing.under.node
        bottom: i64 = self.landing.under.top + 1
        landed = Summit(bottom + box.z2 - box.z1, box.z2, node)
        if self.heights.cells:
            self.heights.cover(box.base, landed)
        else:
            self.footprints.cover(brick, landed)
        self.order[node - 1].key, self.tree[node].supports_end = bottom, self.landing.listed
        _adopt(self.tree, node, self.landing.supports + first, self.landing.listed - first)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sort_by_digit(source: Sortables, target: Sortables, count: i64, shift: i32) -> nothing:
    places = cython.declare(u32[2048])
    memset(places, 0, cython.sizeof(places))
    index: i64
    for index in range(count):
        places[source[index].key >> shift & 2047] += 1
    place: u32 = 0
    for index in range(2048):
        places[index], place = place, place + places[index]
    for index in range(count):
        digit: i64 = source[index].key >> shift & 2047
        target[places[digit]] = source[index]
        places[digit] += 1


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
def _common_ancestor(tree: Nodes, one: u32, other: u32) -> u32:
    if tree[other].depth < tree[one].depth:
        other, one = one, other
    while tree[other].depth > tree[one].depth:
        far: u32 = tree[other].jump
        other = far if tree[far].depth >= tree[one].depth else tree[other].parent
    while other != one:
        if tree[other].jump == tree[one].jump:
            other, one = tree[other].parent, tree[one].parent
        else:
            other, one = tree[other].jump, tree[one].jump
    return one


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _adopt(tree: Nodes, node: u32, supports: cython.pointer[u32], count: i64) -> nothing:
    """Hang a node under the common ancestor of its supports."""
    parent: u32 = supports[0] if count else 0
    index: i64
    for index in range(1, count):
        parent = _common_ancestor(tree, parent, supports[index])
    hop: u32 = tree[parent].jump
    equal_jumps: cython.bint = (
        tree[parent].depth - tree[hop].depth == tree[hop].depth - tree[tree[hop].jump].depth
    )
    tree[node].parent, tree[node].depth = parent, tree[parent].depth + 1
    tree[node].jump = tree[hop].jump if equal_jumps else parent
