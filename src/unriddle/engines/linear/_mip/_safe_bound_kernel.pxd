cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints, Longs, Memory
from unriddle.engines.linear._mip._domain_kernel cimport Domain
from unriddle.engines.linear.wide cimport Cells, i128, i64

@cython.final
cdef class SafeBound(Memory):
    cdef Domain domain
    cdef i32 count, shift, aim
    cdef i128 total, bound
    cdef Ints used, fixed
    cdef Longs fixed_least, fixed_facts
    cdef Cells weights, rests

    cdef bint compute(self, i32 aim, Doubles weights, i32 height) noexcept nogil
    cdef bint add_side(self, i32 side, i128 weight) noexcept nogil
    cdef bint add_product(self, i128 weight, i128 value) noexcept nogil
    cdef i32 charge_bounds(self) noexcept nogil
    cdef i32 charged(self, i32 column) noexcept nogil
    cdef i32 justify(self) noexcept nogil
    cdef i64 log_premises(self, i32 first, i32 bounds, i32 kept, i32 shift) noexcept nogil
    cdef i64 log_bound(self) noexcept nogil
    cdef i64 log_contradiction(self) noexcept nogil
    cdef i32 fix_columns(self, bint is_logged) noexcept nogil
    cdef void log_claim(self, i32 first, i32 last) noexcept nogil
    cdef void log_fixings(self, i32 first, i32 last, i64 fact) noexcept nogil
