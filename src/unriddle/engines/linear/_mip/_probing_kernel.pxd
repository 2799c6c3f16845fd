cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Ints, Longs
from unriddle.engines.linear._mip._cuts_kernel cimport Cuts
from unriddle.engines.linear.wide cimport i64

@cython.final
cdef class Prober(Cuts):
    cdef Longs raised
    cdef Ints stamps
    cdef dict exclusions

    cdef bint is_binary(self, i32 column) noexcept
    cdef bint assume(self, i32 column, i32 above) noexcept
    cdef bint derive_bound(self, i32 bound, i32 column) noexcept
    cdef list implications(self, i32 column, i32 above)
    cdef double truth(self, i32 literal) noexcept
    cdef i32 separate_cliques(self, i32 most, i64 most_work) except -1
    cdef bint derive_clique(self, list clique) except -1
    cdef bint derive_implication(self, i32 column, i32 above, i32 target, double gain) noexcept
