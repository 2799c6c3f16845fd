"""Both totals for rods on a floor of up to 10x10, in three passes and a few kilobytes.

1. `_read_all`: a line is two words, `x,y,z~` and `x,y,z\\n`, and each is checked and read whole.
2. `_solve`: a counting sort puts the rods in order of height.
3. `_settle`: a height map holds `top << 16 | rod` for each cell, so one maximum finds a rod's floor
   and a support. Its parent in the dominator tree is the common ancestor of all its supports. Part
   2 is the sum of the depths in that tree, and part 1 is the number of its leaves.
"""

# Also built for: avx2

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import (
    Text,
    const_i32,
    const_i64,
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

_MAX_BYTES = cython.declare(const_i64, 1 << 17)  # so that 16 bits number the rods
_SHORTEST_LINE = cython.declare(const_i64, 11)
_HEIGHTS = cython.declare(const_i32, 1000)
_MAX_CLIMB = cython.declare(const_i64, 1 << 22)  # steps up the tree; then jumps are better
_ZEROS = cython.declare(const_u64, 0x303030302C302C30)  # "0,0,0000"
_HEADROOM = cython.declare(const_u64, 0x767676767F767F76)  # 127 less each byte's greatest value
_LOW_BITS = cython.declare(const_u64, 0x0101010101010101)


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
    places = cython.declare(u16[1000])
    memset(places, 0, cython.sizeof(places))
    count: i64
    highest: u32
    count, highest = _read_all(text, size, rods, places)
    if count < 0:
        return -1, 0
    ordered = rods + capacity
    place: u16 = 1
    height: i32
    for height in range(min(highest + 1, _HEIGHTS)):
        places[height], place = place, place + places[height]
    index: i64
    for index in range(count):
        ordered[places[rods[index].bottom]] = rods[index]
        places[rods[index].bottom] += 1
    tree = cython.cast(RodNodes, ordered + capacity)
    return _settle(ordered, count, tree, cython.cast(cython.pointer[u8], tree + capacity))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_all(text: Text, size: i64, rods: Rods, places: cython.pointer[u16]) -> tuple[i64, u32]:
    """Read the rods, and count them by height. Returns their number or -1, and a top height."""
    # The last lines are read from a padded copy, so that no load passes the end of the text.
    tail = cython.declare(u8[48])
    at: Text = text
    end: Text = text + size - 16
    count: i64 = 0
    highest: u32 = 0
    in_tail: cython.bint = False
    while True:
        while at < end:
            at = _read(at, rods + count)
            if rarely(at == cython.NULL):
                return -1, 0
            places[rods[count].bottom] += 1
            highest |= rods[count].bottom
            count += 1
        if in_tail:
            return count, highest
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
def _read_end(word: u64, stop: u8) -> tuple[u32, u32, u32]:
    """Read `x,y,z` and the byte `stop` from a word. Returns the cell, z, and a length or 0."""
    values: u64 = word ^ _ZEROS  # digits become 0 to 9, and commas 0
    # The top bit of each byte that is not what it should be; a bad byte may spoil those above it.
    others: u64 = ((values + _HEADROOM) | values) & (_LOW_BITS << 7)
    bits: i32 = trailing_zeros(others | cython.cast(u64, 1) << 63) - 7
    if rarely(bits < 40 or cython.cast(u8, word >> bits) != stop):
        return 0, 0, 0
    digits: u32 = values << (64 - bits) >> 40  # hundreds, tens, ones; a comma counts as 0
    digits &= 0xFFFF00 | -cython.cast(u32, bits > 40)
    z: u32 = 100 * (digits & 0xFF) + ((digits >> 8) * 0xA01 >> 8 & 0xFF)
    return (values | values >> 12) & 0xFF, z, bits // 8 + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read(at: Text, rod: Rods) -> Text:
    """Read one line and return the next, or NULL."""
    first: u32
    last: u32
    bottom: u32
    top: u32
    length: u32
    rest: u32
    first, bottom, length = _read_end(load_word(at), ord("~"))
    last, top, rest = _read_end(load_word(at + length), 10)
    along_x: cython.bint = (first ^ last) < 16
    along_y: cython.bint = (first ^ last) & 15 == 0
    if rarely(
        (length == 0)
        | (rest == 0)
        | (first > last)
        | (bottom - 1 >= top)
        | (not (along_x | along_y))
    ):
        return cython.NULL
    rod.bottom, rod.top, rod.first, rod.last = bottom, top, first, last
    rod.step = 1 if along_x else 16
    # This is at + length + rest, found apart so that the next line need not wait for this one:
    # in a good line only the newline lacks bit 5.
    return at + 9 + trailing_zeros(~load_word(at + 8) & (_LOW_BITS << 5)) // 8


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _settle(rods: Rods, count: i64, tree: RodNodes, holds: cython.pointer[u8]) -> tuple[i64, i64]:
    """Drop the rods numbered 1 to `count`; 0 is the ground."""
    floors = cython.declare(u32[160])
    ceilings = cython.declare(u16[160])  # tops before the fall, which show overlaps
    memset(floors, 0, cython.sizeof(floors))
    memset(ceilings, 0, cython.sizeof(ceilings))
    memset(holds, 0, count + 1)
    tree[0] = RodNode(0, 0)
    falls: i64 = 0
    climb: i64 = _MAX_CLIMB
    index: u32
    for index in range(1, count + 1):
        rod = rods[index]
        cell: u32 = rod.first
        best: u32 = 0
        rival: u32 = 0  # as high, with the least number where `best` has the greatest
        while True:
            if rarely(ceilings[cell] >= rod.bottom):
                return -1, 0
            ceilings[cell] = rod.top
            best = max(best, floors[cell])
            rival = max(rival, floors[cell] ^ 0xFFFF)
            if cell == rod.last:
                break
            cell += rod.step
        parent: u32 = best & 0xFFFF
        landed: u32 = ((best >> 16) + rod.top - rod.bottom + 1) << 16 | index
        cell = rod.first
        if best ^ rival == 0xFFFF:
            holds[parent] = True
            while cell != rod.last:
                floors[cell] = landed
                cell += rod.step
            floors[cell] = landed
        else:
            while cell <= rod.last:
                if floors[cell] ^ best <= 0xFFFF:
                    other: u32 = floors[cell] & 0xFFFF
                    while other != parent:  # a parent has a lower number than its child
                        if other > parent:
                            other = tree[other].parent
                        else:
                            parent = tree[parent].parent
                        climb -= 1
                floors[cell] = landed
                cell += rod.step
            if rarely(climb < 0):
                return -1, 0
        falls += tree[parent].depth
        tree[index] = RodNode(parent, tree[parent].depth + 1)
    safe: u32 = count
    for index in range(1, count + 1):
        safe -= holds[index]
    return safe, falls
