from unriddle._native.native cimport i32, i64, u32
from unriddle.puzzles.factory.lanes cimport Lanes

cdef struct Machine:
    # As read.
    u32 wiring[16]  # by button, a bit for each of its counters
    Lanes targets
    u32 lights
    i32 counters
    i32 buttons

    # The tableau.
    Lanes columns[17]  # the right-hand side, then the free buttons
    i32 free
    i32 column_button[17]
    i32 row_button[16]
    u32 pivot_rows
    i32 denominator
    i32 twos  # denominator = odd << twos
    u32 inverse  # of that odd factor, modulo 2^32
    Lanes coefficient_bits  # the union of all biased entries, to check their bounds
    Lanes right_side_bits

    # The search, by column.
    i32 most_presses[17]
    u32 recoverable[17]  # the lanes that a later column can raise
    i32 nodes_left
    i32 call_nodes_left

    # The results.
    u32 toggles
    i32 presses[16]
    i64 total1
    i64 total2

ctypedef Machine* MachineRef
