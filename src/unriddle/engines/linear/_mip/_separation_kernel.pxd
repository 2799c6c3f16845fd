cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints
from unriddle.engines.linear._mip._rounding_kernel cimport Rounder
from unriddle.engines.linear.wide cimport i64

@cython.final
cdef class Separator(Rounder):
    cdef i32 used_count, most_terms
    cdef list found
    cdef Ints used, is_used, bounding
    cdef Doubles sums, saved, gaps

    cdef double distance(self, i32 variable) noexcept
    cdef double entry(self, i32 row, i32 column) noexcept
    cdef void find_variable_bounds(self) noexcept
    cdef void add(self, i32 variable, double weight) noexcept
    cdef void add_row(self, i32 row, double weight) noexcept
    cdef void truncate(self, i32 count) noexcept
    cdef bint measure_sum(self) noexcept
    cdef bint propose(self) except -1
    cdef bint propose_best_divisor(self) except -1
    cdef bint cancel_farthest(self) noexcept
    cdef i32 try_tableau(self, i64 most_work) except -1
    cdef i32 try_row(self, i32 row) except -1
