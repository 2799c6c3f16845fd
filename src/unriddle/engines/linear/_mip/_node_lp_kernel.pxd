cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints, Memory
from unriddle.engines.linear._lp._simplex_kernel cimport Simplex
from unriddle.engines.linear._mip._domain_kernel cimport Domain
from unriddle.engines.linear._mip._safe_bound_kernel cimport SafeBound
from unriddle.engines.linear.wide cimport i64

@cython.final
cdef class NodeLP(Memory):
    cdef readonly Domain domain
    cdef readonly Simplex simplex
    cdef SafeBound sum
    cdef readonly i32 fractional_count
    cdef readonly double cost, cutoff
    cdef double cost_unit
    cdef bint has_root
    cdef Ints fractional, ages
    cdef Doubles units, point, weights, root_weights, prices, first_bounds

    cdef void take_bounds(self, bint every) noexcept nogil
    cdef i32 solve(self, double cutoff) except -1 nogil
    cdef bint list_fractional(self) noexcept nogil
    cdef void read_duals(self) noexcept nogil
    cdef bint refutes_by_ray(self) noexcept nogil
    cdef void add_cut(self) noexcept nogil
