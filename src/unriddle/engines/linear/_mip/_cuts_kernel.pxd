from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints, Longs, Memory
from unriddle.engines.linear._mip._domain_kernel cimport Domain
from unriddle.engines.linear._mip._node_lp_kernel cimport NodeLP
from unriddle.engines.linear._mip._safe_bound_kernel cimport SafeBound
from unriddle.engines.linear.wide cimport i128, i64

ctypedef struct Pair:
    i64 below, above

cdef class Cuts(Memory):
    cdef NodeLP lp
    cdef Domain domain
    cdef SafeBound sum
    cdef bint is_logged
    cdef i32 end
    cdef i64 fact
    cdef i64[2] facts, cases
    cdef i128 least
    cdef Doubles weights[2]

    cdef void begin(self, i32 row) noexcept
    cdef void add_term(self, i32 column, i64 entry) noexcept
    cdef bint finish(self, i32 row) noexcept
    cdef bint is_whole(self, i32 row) noexcept
    cdef void log_cases(self, i32 row, i128 below) noexcept
    cdef bint settle(self, i32 above, i32 height) noexcept
    cdef void conclude(self) noexcept
    cdef void log_claim(self) noexcept
    cdef bint by_split(self, i128 below) noexcept
    cdef bint by_probing(self, Ints columns, i32 count, i128 wanted) noexcept
    cdef bint keep(self) noexcept
    cdef void clear_weights(self) noexcept
