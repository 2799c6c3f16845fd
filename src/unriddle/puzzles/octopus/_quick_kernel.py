"""The puzzle's own rules on a grid of up to 10x10, held in three vector registers.

A row is one word, six bits a cell. A cell stores its energy plus 22, so bit 5 means "flashes":

    unflashed  23..31   01xxxx     bit 4 set
    flashing   32..40   10xxxx     bit 5 set
    flashed     1..9    00xxxx     bit 5 cleared; its neighbours cannot lift it to 16

Three shifts spread a whole row's flashes to their neighbours. The rows lie in three vectors,

    upper   0 3 6 9
    middle  1 4 7 -      so a row's neighbours are in the same place of another vector,
    lower   2 5 8 -      or one place along.

The order of flashes within a step does not matter, so the middle rows fire and then all the others.
Of nine orders tried that was the fastest, and it is twice as fast as ten scalar words.
"""

# Also built for: avx2

import cython
from cython.cimports.unriddle._native.native import (
    Text,
    const_i32,
    const_u64,
    i32,
    u8,
    u64,
)
from cython.cimports.unriddle.puzzles.octopus.quads import (
    Quad,
    any_bit,
    quad,
    rotated_down,
    rotated_up,
    word_of,
)

_SIDE = cython.declare(const_i32, 10)
_ONES = cython.declare(const_u64, 0x041041041041041)  # the low bit of each cell
_FLASHING = cython.declare(const_u64, 0x820820820820820)  # bit 5 of each
_PART1_STEPS = cython.declare(const_i32, 100)
# A grid that takes more steps than this probably never synchronises.
_PATIENCE = cython.declare(const_i32, 4095)


def solve(data: bytes, part: i32) -> tuple[int, int, int] | None:
    """Return the flashes in 100 steps, the first step where all flash, and the transient.

    With `part` 1 only the first is found. Declines, with None, anything but a clean small grid
    that synchronises soon.
    """
    text: Text = data
    size: u64 = len(data)
    with cython.nogil:
        flashes, synchronised, transient = _solve(text, text + size, part)
    return (flashes, synchronised, transient) if flashes >= 0 else None


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve(text: Text, end: Text, part: i32) -> tuple[i32, i32, i32]:
    rows = cython.declare(u64[12])
    present = cython.declare(u64[12])  # bit 4 of each cell in the grid; the others never flash
    first: u8 = text[0]
    uniform: cython.bint = True
    cells: i32 = 0
    row: i32
    rows[10] = rows[11] = present[10] = present[11] = 0
    for row in range(_SIDE):
        energies: u64 = 0
        width: i32 = 0
        while width < _SIDE and 48 <= text[width] <= 57:
            energies |= cython.cast(u64, text[width] - 48) << (6 * width)
            uniform &= text[width] == first
            width += 1
        if (width == 0 and text != end) or (width and width * row != cells):
            return -1, 0, 0
        text += width
        text += text[0] == 13 and text[1] == 10
        if text[0] == 10:
            text += 1
        elif text != end:
            return -1, 0, 0
        rows[row] = energies + 23 * _ONES  # with the first step's gain
        present[row] = (_ONES << 4) & ((cython.cast(u64, 1) << (6 * width)) - 1)
        cells += width
    if text != end or cells == 0:
        return -1, 0, 0

    flashes: i32
    synchronised: i32
    flashes, synchronised = _run(rows, present, _PART1_STEPS if part == 1 else _PATIENCE)
    if not synchronised:
        return flashes if part == 1 else -1, 0, 0
    flashes += cells * (max(_PART1_STEPS - synchronised, 0) // 10)
    return flashes, synchronised, 0 if uniform else synchronised


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _run(rows: cython.pointer[u64], cells: cython.pointer[u64], steps: i32) -> tuple[i32, i32]:
    """Step until all flash at once. Returns part 1's flashes up to then, and that step or 0."""
    grid = cython.declare(Quad[3])
    present = cython.declare(Quad[3])
    tallies = cython.declare(Quad[3])  # by cell; none flashes twice running, so 50 at most
    third: i32
    for third in range(3):
        grid[third], present[third] = _every_third(rows + third), _every_third(cells + third)
        tallies[third] = quad(0, 0, 0, 0)
    step: i32
    for step in range(1, steps + 1):
        if not any_bit(grid[0] | grid[1] | grid[2], _FLASHING):
            for third in range(3):
                grid[third] += present[third] >> 4
            continue
        while True:
            middle: Quad = _fire(grid + 1)
            grid[0] += middle
            grid[2] += middle
            upper: Quad = _fire(grid + 0)
            lower: Quad = _fire(grid + 2)
            grid[0] += rotated_up(lower)
            grid[1] += upper + lower
            grid[2] += rotated_down(upper)  # row 0 reaches row 11, which is never present
            if not any_bit(grid[0] | grid[1] | grid[2], _FLASHING):
                break
        unflashed: Quad = quad(0, 0, 0, 0)
        for third in range(3):
            kept: Quad = grid[third] & present[third]
            unflashed |= kept
            if step <= _PART1_STEPS:
                tallies[third] += (kept ^ present[third]) >> 4
            # The mask keeps the low four bits of unflashed cells, and the two xors put 6 in the
            # rest. Adding 16 makes that 22, which is energy 0, and 1 more begins the next step.
            low: Quad = ((grid[third] ^ 6 * _ONES) & (kept - (kept >> 4))) ^ 6 * _ONES
            grid[third] = low + 17 * _ONES
        if not any_bit(unflashed, _FLASHING >> 1):
            return _sum_of_cells(tallies[0], tallies[1], tallies[2]), step
    return _sum_of_cells(tallies[0], tallies[1], tallies[2]), 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _every_third(rows: cython.pointer[u64]) -> Quad:
    return quad(rows[0], rows[3], rows[6], rows[9])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fire(rows: cython.pointer[Quad]) -> Quad:
    """Let these rows flash. Returns what the rows on either side gain."""
    flashing: Quad = rows[0] & _FLASHING
    spread: Quad = (flashing + flashing) + (flashing >> 5) + (flashing >> 11)
    rows[0] += spread - flashing
    return spread


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sum_of_cells(upper: Quad, middle: Quad, lower: Quad) -> i32:
    sums: Quad = quad(0, 0, 0, 0)
    shift: i32
    for shift in range(0, 60, 6):
        sums += (upper >> shift & 63) + (middle >> shift & 63) + (lower >> shift & 63)
    return word_of(sums, 0) + word_of(sums, 1) + word_of(sums, 2) + word_of(sums, 3)
