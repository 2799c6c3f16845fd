# cython: infer_types=True
# One small grid in one vector. A cell's byte is its energy plus 128 less the base, so that its top
# bit says whether it flashes. Bytes past the last cell are 0.

from unriddle._native.native cimport u8, u32, u64

cdef extern from "unriddle/puzzles/octopus/census/cells.h" nogil:
    ctypedef unsigned long long Cells  # a vector; use only arithmetic and shifts on it

    Cells cells_from(const char* bytes)
    u64 cells_word(Cells cells, int word)
    u32 top_bits(Cells cells)

cdef struct Network:
    size_t cells
    size_t bits  # that a cell takes in a packed grid
    Cells empty  # every cell at 0
    Cells ones  # 1 for every cell
    # For each byte of a set of flashing cells: what they give each cell, and 128 on themselves.
    Cells gifts[4][256]

cdef struct Branch:  # one way for a step to go
    Cells energy  # with the step's gains, and capped at the base
    Cells gifts
    u64 ways
    u32 flashed
    u32 span  # this and the branches right after it that flash these cells and more

cdef struct Slot:  # empty if it has no weight
    u64 grid  # packed
    u64 weight

cdef struct Stage:
    Slot* table
    u64 shift  # leaves as many bits of a hash as the table needs
    u64 rounds  # the least for which its grids are run
    Slot* queue
    u64 queued

cdef struct Period:
    u64 period
    u64 grids
    u64 witness  # packed

# mypy finds no fields behind `cython.pointer`.
ctypedef Branch* BranchPointer
ctypedef Slot* SlotPointer
ctypedef Stage* StagePointer
ctypedef Period* PeriodPointer


cdef inline u64 each_byte(u8 value) noexcept nogil:
    return <u64>0x0101010101010101 * value


cdef inline Cells gifts_of(Network* network, u32 flashed) noexcept nogil:
    cdef Cells gifts = network.gifts[0][flashed & 255] + network.gifts[1][flashed >> 8 & 255]
    if network.cells > 16:
        gifts += network.gifts[2][flashed >> 16 & 255] + network.gifts[3][flashed >> 24]
    return gifts


cdef inline void spread(Network* network, Cells grid, u32 flashed, Branch* branch) noexcept nogil:
    """Describe the step in which these cells flash, and those that they set off."""
    cdef Cells gifts, energy, tops
    cdef u32 before
    grid += network.ones
    while True:
        gifts = gifts_of(network, flashed)
        energy = grid + (gifts & each_byte(127))
        before, flashed = flashed, flashed | top_bits(energy)
        if flashed == before:
            break
    tops = energy & each_byte(128)
    branch.energy, branch.gifts, branch.flashed = energy & ~(tops - (tops >> 7)), gifts, flashed


cdef inline Cells after(Network* network, Branch* branch) noexcept nogil:
    """Return the grid that a branch leaves."""
    cdef Cells tops = branch.gifts & each_byte(128)
    cdef Cells flashed = tops | tops - (tops >> 7)
    return branch.energy & ~flashed | network.empty & flashed


cdef inline u64 pack(Network* network, Cells grid) noexcept nogil:
    """Return the low bits of every cell in one word, with the first cell lowest."""
    cdef u64 bits = network.bits
    cdef u64 bytes_ = 0x00FF00FF00FF00FF, pairs = 0x0000FFFF0000FFFF, fours = 0x00000000FFFFFFFF
    grid &= each_byte((1 << bits) - 1)
    grid = grid & bytes_ | (grid & ~bytes_) >> 8 - bits
    grid = grid & pairs | (grid & ~pairs) >> 16 - 2 * bits
    grid = grid & fours | (grid & ~fours) >> 32 - 4 * bits
    return (
        cells_word(grid, 0)
        | cells_word(grid, 1) << 8 * bits
        | cells_word(grid, 2) << (16 * bits & 63)  # a word that would be shifted out is 0
        | cells_word(grid, 3) << (24 * bits & 63)
    )


cdef inline Cells unpack(Network* network, u64 packed) noexcept nogil:
    cdef Cells grid = network.empty
    cdef size_t cell
    cdef u8 low = (1 << network.bits) - 1
    for cell in range(network.cells):
        (<u8*>&grid)[cell] = 127 & ~low | packed >> cell * network.bits & low
    return grid
