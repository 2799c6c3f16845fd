cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Ints, Longs, Memory
from unriddle.engines.linear._mip._log_kernel cimport Log
from unriddle.engines.linear.wide cimport Cells, i128, i64

cdef extern from *:
    const i32 POINT "24"  # bounds and sides count units of 2 to minus this
    const i64 ONE "(1LL << 24)"
    const i64 FAR "(1LL << 62)"  # bounds are nearer than this
    const i64 NONE "(-(1LL << 62))"  # the least value, where there is no bound
    const i32 ENTRY_BITS "42"

ctypedef struct Change:
    i32 bound
    i32 previous  # where the trail has the bound that this one replaces
    i32 reason  # the side that implies it, or -1
    i64 least
    i64 fact  # or 0 until a proof needs it

ctypedef Change* Changes

@cython.final
cdef class Domain(Memory):
    cdef readonly i32 width, height, given, size
    cdef readonly i64 work
    cdef i32 row_room, entry_room, room, head, queued, conflict, conflict_size, earliest, latest
    cdef readonly Log log
    cdef Changes trail
    cdef Ints starts, columns, bits, has_side, missing, integer, position, queue, is_queued
    cdef Ints holder_starts, holder_sides
    cdef Longs entries, holder_sizes, least, side_facts
    cdef Cells sides, greatest, reach

    cdef i32 index_holders(self) except -1
    cdef bint measure(self, i32 row) noexcept nogil
    cdef i32 move_cut(self, i32 row, i32 place, i32 start) noexcept nogil
    cdef inline void enqueue(self, i32 side) noexcept nogil
    cdef inline void move(self, i32 bound, i64 least) noexcept nogil
    cdef bint tighten(self, i32 bound, i64 least, i32 reason, i64 fact) noexcept nogil
    cpdef void undo(self, i32 size) noexcept nogil
    cpdef bint propagate(self) noexcept nogil
    cdef inline bint is_met(self, i32 side) noexcept nogil
    cdef void enforce(self, i32 side) noexcept nogil
    cdef inline bint is_fixed(self, i32 column) noexcept nogil
    cdef i32 opposing(self, i32 side, i32 at, i32 before) noexcept nogil
    cdef void want(self, i32 position) noexcept nogil
    cdef void justify(self) noexcept nogil
    cdef i64 log_side(self, i32 side, i32 own, i32 before) noexcept nogil
    cdef i64 log_division(self, i32 bound, i128 size, i64 least, i64 fact) noexcept nogil
    cdef i64 log_conflict(self) noexcept nogil
