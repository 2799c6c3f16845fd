"""Both totals for rods on a floor of up to 10x10, in a few passes with almost no branches.

1. `_split_all`: a line is four 32-bit words, `x,y,` `z~` `x,y,` `z\\n`, each put in its own column.
2. `_read_all`: checks and reads those columns, in a loop that the compiler vectorises.
3. `_solve`: a counting sort puts the rods in order of height.
4. `_settle`: a height map holds a `Peak` for each cell, so one maximum finds a rod's floor, its
   supports and any overlap. Its parent in the dominator tree is the common ancestor of its
   supports. Part 2 is the sum of the depths in that tree, and part 1 is the number of its leaves.

A peak is `top << 16 | rod`, then the same with the rod's bits flipped, then its top before the
fall. So a maximum names the last and the first of the highest rods, which are mostly the same.
"""

# Also built for: avx2

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import (
    Text,
    const_i32,
    const_i64,
    const_u32,
    const_u64,
    i32,
    i64,
    load_word,
    rarely,
    trailing_zeros,
    u8,
    u16,
    u32,
    u64,
)
from cython.cimports.unriddle.puzzles.bricks.layout import Rod, RodNode, RodNodes, Rods
from cython.cimports.unriddle.puzzles.bricks.peaks import Peak, higher, part_of, peak

_MAX_BYTES = cython.declare(const_i64, 1 << 17)  # so that 16 bits number the rods
_SHORTEST_LINE = cython.declare(const_i64, 11)
_MAX_ASCENT = cython.declare(const_i64, 1 << 22)  # steps up the tree; then jumps are better
_BATCH = cython.declare(const_i32, 256)  # lines that are split before they are read
_LONG = cython.declare(const_u32, 0x8000)  # in a rod's top: it covers more than four cells
_TILDES = cython.declare(const_u64, 0x4040400000000000)  # bit 6, where a line's `~` may be
_NEWLINES = cython.declare(const_u64, 0x2020202020000000)  # bit 5, from byte 8 of a line
_TOP_BITS = cython.declare(const_u32, 0x80808080)
_LAST_BYTE = cython.declare(const_u64, 0x0100000000000000)


def solve(data: bytes) -> tuple[int, int] | None:
    """Return both parts. Declines, with None, all but a clean file of small, separate rods."""
    text: Text = data
    size: i64 = len(data)
    if not _SHORTEST_LINE <= size <= _MAX_BYTES:
        return None
    capacity: i64 = size // _SHORTEST_LINE + 4
    scratch = malloc(capacity * (2 * cython.sizeof(Rod) + cython.sizeof(RodNode) + 1))
    if not scratch:
        raise MemoryError
    with cython.nogil:
        safe, falls = _solve(text, size, cython.cast(Rods, scratch), capacity)
        free(scratch)
    return (safe, falls) if safe >= 0 else None


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve(text: Text, size: i64, rods: Rods, capacity: i64) -> tuple[i64, i64]:
    count: i64 = _split_all(text, size, rods)
    if count < 0:
        return -1, 0
    places = cython.declare(u16[1024])
    memset(places, 0, cython.sizeof(places))
    highest: u32 = 0
    index: i64
    for index in range(count):
        places[rods[index].heights & 0xFFFF] += 1
        highest |= rods[index].heights
    ordered = rods + capacity
    place: u16 = 1
    height: u32
    for height in range((highest & 0xFFFF) + 1):
        places[height], place = place, place + places[height]
    for index in range(count):
        rod: Rod = rods[index]
        place = places[rod.heights & 0xFFFF]
        ordered[place], places[rod.heights & 0xFFFF] = rod, place + 1
    tree = cython.cast(RodNodes, ordered + capacity)
    return _settle(ordered, count, tree, cython.cast(cython.pointer[u8], tree + capacity))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _split_all(text: Text, size: i64, rods: Rods) -> i64:
    """Fill `rods` a batch at a time. Returns their number, or -1 if a line is not clean."""
    # The last lines are read from a padded copy, so that no load passes the end of the text.
    tail = cython.declare(u8[48])
    columns = cython.declare(u32[1024])
    at: Text = text
    end: Text = text + size - 16
    count: i64 = 0
    in_tail: cython.bint = False
    while True:
        while at < end:
            lines: i64 = 0
            while at < end and lines < _BATCH:
                first: u64 = load_word(at)
                # In a good line only `~` has bit 6, and only the newline lacks bit 5.
                last: u64 = load_word(at + 1 + trailing_zeros(first & _TILDES | _LAST_BYTE) // 8)
                at += 9 + trailing_zeros(~load_word(at + 8) & _NEWLINES | _LAST_BYTE) // 8
                columns[lines], columns[_BATCH + lines] = first, first >> 32
                columns[2 * _BATCH + lines], columns[3 * _BATCH + lines] = last, last >> 32
                lines += 1
            if not _read_all(columns, lines, rods + count):
                return -1
            count += lines
        if in_tail:
            return count
        left: i64 = text + size - at
        memset(tail, 0, cython.sizeof(tail))
        memcpy(tail, at, left)
        if left and tail[left - 1] != 10:
            tail[left] = 10
            left += 1
        at, end, in_tail = tail, tail + left, True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_all(columns: cython.pointer[u32], lines: i64, rods: Rods) -> cython.bint:
    faults: u32 = 0  # the top bit of any byte
    line: i64
    for line in range(lines):
        near: u32 = columns[line] ^ 0x2C302C30  # digits become 0 to 9, and commas 0
        far: u32 = columns[2 * _BATCH + line] ^ 0x2C302C30
        low: u32 = _three_digits(columns[_BATCH + line], ord("~"))
        high: u32 = _three_digits(columns[3 * _BATCH + line], 10)
        # Adding 127 less a byte's greatest value sets its top bit if it is over.
        faults |= near | (near + 0x7F767F76) | far | (far + 0x7F767F76)
        faults |= low | (low + 0x7F767676) | high | (high + 0x7F767676)
        first: i32 = (near | near >> 12) & 0xFF
        last: i32 = (far | far >> 12) & 0xFF
        bottom: i32 = _number(low)
        top: i32 = _number(high)
        along_x: cython.bint = (first ^ last) < 16
        crooked: cython.bint = (not along_x) & ((first ^ last) & 15 != 0)
        faults |= (crooked | (first > last) | (bottom == 0) | (bottom > top)) << 7
        step: i32 = 1 if along_x else 16
        top |= _LONG if last - first > 3 * step else 0
        second: u32 = min(first + step, last)
        third: u32 = max(last - step, first)
        rods[line].cells = first | second << 8 | third << 16 | cython.cast(u32, last) << 24
        rods[line].heights = bottom | cython.cast(u32, top) << 16
    return not faults & _TOP_BITS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _three_digits(word: u32, stop: u32) -> u32:
    """Return the hundreds, tens and ones before `stop` as bytes, and then a 0 if it was there."""
    values: u32 = word ^ 0x30303030
    shorter: u32 = values << 8 if word >> 16 & 0xFF == stop else values
    aligned: u32 = values << 16 if word >> 8 & 0xFF == stop else shorter
    return aligned ^ (stop ^ 0x30) << 24


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _number(digits: u32) -> u32:
    return ((10 * digits + (digits >> 8)) & 0xFF) * 10 + (digits >> 16 & 0xFF)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _settle(rods: Rods, count: i64, tree: RodNodes, holds: cython.pointer[u8]) -> tuple[i64, i64]:
    """Drop the rods numbered 1 to `count`; 0 is the ground."""
    floor = cython.declare(Peak[160])
    cell: u64
    for cell in range(160):
        floor[cell] = peak(0, 0xFFFF, 0)
    memset(holds, 0, count + 1)
    tree[0] = RodNode(0, 0)
    falls: i64 = 0
    ascent: i64 = _MAX_ASCENT
    index: u32
    for index in range(1, count + 1):
        cells = cython.cast(Text, cython.address(rods[index].cells))
        first: u64 = cells[0]
        second: u64 = cells[1]
        third: u64 = cells[2]
        last: u64 = cells[3]
        bottom: u32 = rods[index].heights & 0xFFFF
        top: u32 = rods[index].heights >> 16
        under: Peak = higher(higher(floor[first], floor[second]), higher(floor[third], floor[last]))
        is_long: cython.bint = top >= _LONG
        if rarely(is_long):
            top -= _LONG
            cell = second
            while cell != third:
                under = higher(under, floor[cell])
                cell += second - first
        if rarely(part_of(under, 2) >= bottom):
            return -1, 0
        best: u32 = part_of(under, 0)
        parent: u32 = best & 0xFFFF
        if rarely(best ^ part_of(under, 1) != 0xFFFF):
            cell = first
            while cell <= last:
                other: u32 = part_of(floor[cell], 0)
                other = other & 0xFFFF if other ^ best <= 0xFFFF else parent
                while other != parent:  # a parent has a lower number than its child
                    other, parent = tree[max(other, parent)].parent, min(other, parent)
                    ascent -= 1
                cell += second - first
            if rarely(ascent < 0):
                return -1, 0
        else:
            holds[parent] = True
        own: u32 = (top - bottom + 1) << 16 | index
        landed: Peak = (under & peak(0x7FFF0000, 0x7FFF0000, 0)) + peak(own, own ^ 0xFFFF, top)
        floor[first] = floor[second] = floor[third] = floor[last] = landed
        if rarely(is_long):
            cell = second
            while cell != third:
                floor[cell] = landed
                cell += second - first
        falls += tree[parent].depth
        tree[index] = RodNode(parent, tree[parent].depth + 1)
    safe: u32 = count
    for index in range(1, count + 1):
        safe -= holds[index]
    return safe, falls
