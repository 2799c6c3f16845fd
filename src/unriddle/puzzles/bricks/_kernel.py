"""What every floor needs for a fall of any boxes: their order, their supports and the totals.

    Settling      sorts the bricks by height, and owns the `Fall` of falling.pxd;
      take_batch    hangs the bricks that a floor has dropped in the dominator tree, by _adopt,
                    with the jumps of `engines.dominators`;
      totals        sums that tree.

Coordinates have at most 18 digits. A brick never rises, so heights and differences fit 64 bits.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import (
    const_i64,
    i32,
    i64,
    nothing,
    table_alloc,
    table_free,
    u32,
)
from cython.cimports.unriddle.puzzles.bricks.falling import BATCH_SUPPORTS, Fall, Falls
from cython.cimports.unriddle.puzzles.bricks.layout import (
    Box,
    Boxes,
    Footprint,
    Node,
    Nodes,
    Sortable,
    Sortables,
    depth_of,
    union_of,
    width_of,
)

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
class Settling:
    """One fall of the packed boxes. `tick(bricks done, contacts kept)` may raise to stop it."""

    owned: list[Any]
    tick: Any
    fall: Fall
    tree: Nodes
    adopted: u32
    kept: bytearray | None  # the supports of earlier batches, if they are wanted

    def __init__(self, packed: bytearray, keep_supports: bool, tick: Any) -> None:
        self.owned, self.tick = [packed], tick
        self.kept = bytearray() if keep_supports else None
        count: i64 = len(packed) // cython.sizeof(Box)
        fall: Falls = cython.address(self.fall)
        fall.boxes, fall.count = cython.cast(Boxes, cython.cast(cython.p_char, packed)), count
        self._survey()
        self._sort()
        self.tree = cython.cast(Nodes, self._table((count + 1) * cython.sizeof(Node)))
        fall.listed_by = cython.cast(cython.pointer[u32], self._table(4 * (count + 1)))
        fall.supports = cython.cast(cython.pointer[u32], self._table(4 * (count + BATCH_SUPPORTS)))
        fall.supports_end = cython.cast(cython.pointer[i64], self._table(8 * (count + 1)))

    def address(self) -> int:
        """Return where the `Fall` is, for a floor."""
        return int(cython.cast(cython.size_t, cython.address(self.fall)))

    def take_batch(self) -> bool:
        """Take in the bricks that a floor has dropped. Returns whether the fall is over."""
        fall: Falls = cython.address(self.fall)
        if fall.obstacle:
            return True
        node: i64
        with cython.nogil:
            for node in range(self.adopted + 1, fall.node + 1):
                first: i64 = fall.supports_end[node - 1]
                supports = fall.supports + (first - fall.earlier)
                _adopt(self.tree, node, supports, fall.supports_end[node] - first)
        if self.kept is not None:
            self.kept += cython.cast(cython.p_char, fall.supports)[: 4 * fall.listed]
        self.adopted, fall.earlier = fall.node, fall.earlier + fall.listed
        fall.listed = fall.work = 0
        self.tick(fall.node, 0 if self.kept is None else fall.earlier)
        return bool(fall.node == fall.count)

    def start_again(self) -> None:
        """Forget what a floor did before it declined."""
        fall: Falls = cython.address(self.fall)
        memset(fall.listed_by, 0, 4 * (cython.cast(i64, fall.node) + 1))
        self.adopted = fall.node = fall.earlier = 0
        if self.kept is not None:
            self.kept.clear()

    def overlap(self) -> tuple[int, int] | None:
        """Return the places in the input of two bricks that overlap, if that ended the fall."""
        if not self.fall.obstacle:
            return None
        order: Sortables = self.fall.order
        return order[self.fall.obstacle - 1].item, order[self.fall.node - 1].item

    def totals(self) -> tuple[int, int]:
        """Return both parts, once the fall is over with no overlap."""
        safe: i64 = 0
        total: i64 = 0
        node: i64
        for node in range(1, self.fall.count + 1):
            self.tree[node].falls = 0
        for node in range(self.fall.count, 0, -1):
            self.tree[self.tree[node].parent].falls += self.tree[node].falls + 1
            safe += self.tree[node].falls == 0
            total += self.tree[node].falls
        return safe, total

    def columns(self) -> list[Any]:
        """Return the fields of `_plain.Columns`, once, if the supports were kept."""
        self.totals()
        count: i64 = self.fall.count
        table: bytearray = bytearray(32 * count)
        supports: bytearray = self.kept or bytearray()
        column = cython.cast(cython.pointer[i64], cython.cast(cython.p_char, table))
        support = cython.cast(cython.pointer[u32], cython.cast(cython.p_char, supports))
        index: i64
        for index in range(self.fall.count):
            brick: u32 = self.fall.order[index].item
            column[brick] = self.fall.order[index].key
            column[count + brick] = self.tree[index + 1].falls
            column[2 * count + brick] = self.fall.supports_end[index]
            column[3 * count + brick] = self.fall.supports_end[index + 1]
        for index in range(self.fall.earlier):
            support[index] = self.fall.order[support[index] - 1].item
        view = memoryview(table).cast("q")
        quarters = [view[index * count : (index + 1) * count] for index in range(4)]
        return [*quarters, memoryview(supports).cast("I")]

    @cython.cfunc
    def _table(self, size: i64) -> cython.p_void:
        table: _Table = _Table(size)
        self.owned.append(table)
        return table.start

    @cython.cfunc
    def _survey(self) -> None:
        fall: Falls = cython.address(self.fall)
        fall.floor = fall.boxes[0].base
        index: i64
        for index in range(fall.count):
            base: Footprint = fall.boxes[index].base
            fall.floor = union_of(fall.floor, base)
            fall.widths += width_of(base)
            fall.depths += depth_of(base)
            fall.areas += width_of(base) * depth_of(base)

    @cython.cfunc
    def _sort(self) -> None:
        """Fill `order` by a radix sort of the bottoms."""
        size: i64 = self.fall.count * cython.sizeof(Sortable)
        self.fall.order = cython.cast(Sortables, self._table(size))
        scratch: _Table = _Table(size)
        source: Sortables = self.fall.order
        target: Sortables = cython.cast(Sortables, scratch.start)
        used_bits: i64 = 0
        shift: i32 = 0
        index: i64
        with cython.nogil:
            for index in range(self.fall.count):
                source[index] = Sortable(self.fall.boxes[index].z1, index)
                used_bits |= source[index].key
            while shift < 64 and used_bits >> shift:
                _sort_by_digit(source, target, self.fall.count, shift)
                source, target = target, source
                shift += _RADIX_BITS
                with cython.gil:
                    self.tick(0)
            if source != self.fall.order:
                memcpy(self.fall.order, source, size)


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
