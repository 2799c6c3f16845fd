# cython: infer_types=True
# Bitwise arithmetic on a board: hundreds of grids, each in its own lane of every slice.
#
# A cell's energy is held as binary digits, biased so that reaching the base carries out of the top
# one. A step's flashes are the least fixed point of "energy + 1 + flashing neighbours carries out",
# found by sweeping to and fro. Neighbours come from a table, so every shape costs the same.

from unriddle._native.native cimport u32, u64

cdef extern from "unriddle/puzzles/octopus/census/slices.h" nogil:
    const size_t LANES
    ctypedef unsigned long long Slice  # a vector; use only & | ^ ~ on it

    Slice no_lanes()
    u64 lanes_word(Slice lanes, size_t word)
    size_t count_lanes(Slice lanes)
    void put_lane(Slice* lanes, size_t lane, u64 bit)
    Slice parity(Slice a, Slice b, Slice c)
    Slice majority(Slice a, Slice b, Slice c)

cdef struct Layout:
    size_t cells
    size_t planes  # digits a cell: 4 to 16
    size_t groups  # of 8 neighbours a cell
    const u32* around  # the neighbours; a missing one is numbered `cells`
    const u32* sources  # the free cell that each copies
    u64 bias
    u64 sweeps  # so far

# A board is `planes` digits for each cell, then whether each flashes, then an empty slice.
ctypedef Slice* Board


cdef inline size_t board_slices(Layout* layout) noexcept nogil:
    return layout.cells * (layout.planes + 1) + 1


cdef inline void write_lane(Layout* layout, Board board, size_t lane, u64* levels) noexcept nogil:
    cdef size_t cell, plane, planes = layout.planes
    for cell in range(layout.cells):
        level = levels[layout.sources[cell]] + layout.bias
        for plane in range(planes):
            put_lane(board + cell * planes + plane, lane, level >> plane)


cdef inline void copy_lanes(Layout* layout, Board source, Board target, Slice lanes) noexcept nogil:
    if count_lanes(lanes):
        for at in range(layout.cells * layout.planes):
            target[at] = source[at] & lanes | target[at] & ~lanes


cdef inline Slice equal_lanes(Layout* layout, Board one, Board other, Slice lanes) noexcept nogil:
    cdef size_t at = 0, end = layout.cells * layout.planes
    while at < end and count_lanes(lanes):
        stop = min(at + 64, end)
        while at < stop:
            lanes &= ~(one[at] ^ other[at])
            at += 1
    return lanes


cdef inline Slice settle(Layout* layout, Board board, Slice lanes, Slice resumed) noexcept nogil:
    """Spread the next step's flashes until few of the lanes still change, and return those."""
    if layout.planes == 4 and layout.groups == 1:  # constants let the compiler unroll the usual case
        return settle_as(layout, board, lanes, resumed, 4, 1)
    return settle_as(layout, board, lanes, resumed, layout.planes, layout.groups)


cdef inline Slice settle_as(
    Layout* layout, Board board, Slice lanes, Slice resumed, size_t planes, size_t groups
) noexcept nogil:
    cdef size_t cell, plane, stride, cells = layout.cells
    cdef Slice* flashed = board + cells * planes
    cdef const u32* around = layout.around
    cdef Slice[16] energy
    cdef Slice changed = lanes
    for cell in range(cells):
        flash = board[cell * planes]
        for plane in range(1, planes):
            flash &= board[cell * planes + plane]
        flashed[cell] = flash | flashed[cell] & resumed
    few = count_lanes(lanes) // 4  # waiting for every lane would take twice the time
    while count_lanes(changed & lanes) > few:
        layout.sweeps += 1
        changed = no_lanes()
        stride = 1 if layout.sweeps & 1 else -1
        cell = 0 if stride == 1 else cells - 1
        while cell < cells:
            flash = gain(board + cell * planes, flashed, around + cell * groups * 8, energy, planes, groups)
            changed |= flash & ~flashed[cell]
            flashed[cell] = flash
            cell += stride
    return changed & lanes


cdef inline Slice finish_step(Layout* layout, Board board, Slice lanes) noexcept nogil:
    """Step these settled lanes, and return those of them in which every cell flashed."""
    if layout.planes == 4 and layout.groups == 1:
        return finish_step_as(layout, board, lanes, 4, 1)
    return finish_step_as(layout, board, lanes, layout.planes, layout.groups)


cdef inline Slice finish_step_as(
    Layout* layout, Board board, Slice lanes, size_t planes, size_t groups
) noexcept nogil:
    cdef Slice* flashed = board + layout.cells * planes
    cdef const u32* around = layout.around
    cdef Slice[16] energy, empty
    cdef Slice in_step = lanes
    cdef size_t plane
    for plane in range(planes):
        empty[plane] = ~no_lanes() if layout.bias >> plane & 1 else no_lanes()
    for _ in range(layout.cells):
        flash = gain(board, flashed, around, energy, planes, groups)
        in_step &= flash
        for plane in range(planes):
            digit = empty[plane] & flash | energy[plane] & ~flash
            board[plane] = digit & lanes | board[plane] & ~lanes
        board += planes
        around += groups * 8
    return in_step


cdef inline Slice gain(
    Slice* digits, Slice* flashed, const u32* around, Slice* energy, size_t planes, size_t groups
) noexcept nogil:
    """Set `energy` to a cell's digits plus 1 plus its flashing neighbours; return the carry out."""
    cdef Slice overflow = no_lanes(), carry = ~no_lanes()
    cdef Slice[4] gifts
    cdef size_t plane
    for _ in range(groups):
        count_eight(flashed, around, gifts)
        for plane in range(4):
            digit = digits[plane]
            energy[plane], carry = parity(digit, gifts[plane], carry), majority(digit, gifts[plane], carry)
        for plane in range(4, planes):
            digit = digits[plane]
            energy[plane], carry = digit ^ carry, digit & carry
        overflow |= carry
        digits, around, carry = energy, around + 8, no_lanes()
    return overflow


cdef inline void count_eight(Slice* flashed, const u32* around, Slice* count) noexcept nogil:
    a, b, c, d = flashed[around[0]], flashed[around[1]], flashed[around[2]], flashed[around[3]]
    e, f, g, h = flashed[around[4]], flashed[around[5]], flashed[around[6]], flashed[around[7]]
    one_a, one_b, one_c = parity(a, b, c), parity(d, e, f), g ^ h
    two_a, two_b, two_c = majority(a, b, c), majority(d, e, f), g & h
    two_d, two = majority(one_a, one_b, one_c), parity(two_a, two_b, two_c)
    four_a, four_b = majority(two_a, two_b, two_c), two & two_d
    count[0], count[1] = parity(one_a, one_b, one_c), two ^ two_d
    count[2], count[3] = four_a ^ four_b, four_a & four_b
