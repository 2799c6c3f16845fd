cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Ints
from unriddle.engines.linear._mip._domain_kernel cimport Domain
from unriddle.engines.linear.wide cimport i128, i64

@cython.final
cdef class Counter:
    cdef Domain domain
    cdef object check
    cdef i128 found, enough
    cdef i64 most_work, next_check
    cdef Ints equations
    cdef i32 equation_count

    cdef i32 shortest_equation(self) noexcept nogil
    cdef i32 tightest_side(self) noexcept nogil
    cdef i32 choose(self) noexcept nogil
    cdef i32 descend(self, i32 depth) except -1 nogil
