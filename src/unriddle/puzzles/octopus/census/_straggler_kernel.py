"""Follow one small grid to its cycle without the GIL. `History` is the plain twin.

A grid of long period would keep a whole board of idle lanes stepping; alone it goes ten times as
fast. A cell is a byte, its energy plus 128 less the base, so the top bit says that it flashes.

Landmark k is the state after 2^k - 1 steps. The first to recur is the first that is on the cycle,
so the transient ends between it and the one before.
"""

import cython
from cython.cimports.libc.string import memcmp, memcpy, memset
from cython.cimports.unriddle._native.native import (
    Text,
    const_u64,
    i64,
    load_word,
    nothing,
    trailing_zeros,
    u8,
    u64,
)
from cython.cimports.unriddle.puzzles.octopus.masks import top_bits

_ROOM = cython.declare(const_u64, 128)  # bytes in a state; those past the last cell are 0
_LANDMARKS = cython.declare(const_u64, 18)


@cython.final
@cython.cclass
class Walk:
    """A grid of up to 128 cells, in a base up to 128.

    `around` has equally many neighbours for each cell. A missing one is the cell itself.
    """

    kept: object  # keeps `around` alive
    around: Text
    degree: u64
    cells: u64
    empty: u8[128]
    landmarks: u8[2304]  # 18 states
    synchronises: cython.bint

    def __init__(self, cells: bytes, around: bytes, base: int) -> None:
        self.kept, self.around = around, around
        self.cells, self.degree = len(cells), len(around) // len(cells)
        memset(self.empty, 128 - base, self.cells)
        cell: u64
        for cell in range(self.cells):
            self.landmarks[cell] = self.empty[cell] + cells[cell]

    def fate(self, steps: u64) -> tuple[int, int, bool] | None:
        """Return the transient, the period and whether it synchronises.

        Give up, with None, after so many steps or 2^18, whichever is less.
        """
        with cython.nogil:
            transient, period = _search(self, min(steps, _step_of(_LANDMARKS) - 1))
        return (transient, period, self.synchronises) if period else None


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _search(walk: Walk, steps: u64) -> tuple[u64, u64]:
    now = cython.declare(u8[128])
    fingerprints = cython.declare(u64[18])
    memcpy(now, _landmark(walk, 0), _ROOM)
    count: u64 = 0
    step: u64
    mark: u64
    for step in range(steps + 1):
        fingerprint: u64 = _fingerprint(now)
        for mark in range(count):
            if fingerprints[mark] == fingerprint and not memcmp(now, _landmark(walk, mark), _ROOM):
                period: u64 = step - _step_of(mark)
                return _transient(walk, mark - 1, period) if mark else 0, period
        if step == _step_of(count):
            memcpy(_landmark(walk, count), now, _ROOM)
            fingerprints[count] = fingerprint
            count += 1
        _step(walk, now)
    return 0, 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _transient(walk: Walk, off_cycle: u64, period: u64) -> u64:
    """Step from a landmark, and from a period after it, until the two meet."""
    behind = cython.declare(u8[128])
    ahead = cython.declare(u8[128])
    step: u64 = _step_of(off_cycle)
    nearest: u64 = off_cycle
    while _step_of(nearest + 1) <= step + period:
        nearest += 1
    memcpy(behind, _landmark(walk, off_cycle), _ROOM)
    memcpy(ahead, _landmark(walk, nearest), _ROOM)
    left: i64 = step + period - _step_of(nearest)
    while left:
        _step(walk, ahead)
        left -= 1
    while memcmp(behind, ahead, _ROOM):
        _step(walk, behind)
        _step(walk, ahead)
        step += 1
    return step


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _step(walk: Walk, state: cython.p_uchar) -> nothing:
    energy = cython.declare(u8[128])
    queue = cython.declare(u8[129])
    degree: u64 = walk.degree
    table: Text = walk.around
    end: u64 = 0
    at: u64
    for at in range(_ROOM):
        energy[at] = state[at] + 1
    for at in range(2):
        ready: u64 = top_bits(cython.address(energy[64 * at]))
        while ready:
            queue[end] = 64 * at + trailing_zeros(ready)
            end += 1
            ready &= ready - 1
    head: u64 = 0
    while head < end:
        around: Text = table + queue[head] * degree
        head += 1
        for at in range(degree):  # the queue's end moves on only for a cell that now flashes
            neighbour: u8 = around[at]
            energy[neighbour] += 1
            queue[end] = neighbour
            end += energy[neighbour] == 128
    walk.synchronises |= end == walk.cells
    memset(cython.address(energy[walk.cells]), 0, _ROOM - walk.cells)
    for at in range(_ROOM):
        empty: u8 = walk.empty[at]
        energy[at] = empty if energy[at] >= 128 else energy[at]
    memcpy(state, energy, _ROOM)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _step_of(landmark: u64) -> u64:
    return (cython.cast(u64, 1) << landmark) - 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fingerprint(state: cython.p_uchar) -> u64:
    total: u64 = 0
    at: u64
    for at in range(_ROOM // 8):
        total = 3 * total + load_word(state + 8 * at)
    return total


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _landmark(walk: Walk, index: u64) -> cython.p_uchar:
    state: cython.p_uchar = cython.cast(cython.p_uchar, walk.landmarks) + index * _ROOM
    return state
