cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints
from unriddle.engines.linear._lp._basis_kernel cimport Basis
from unriddle.engines.linear.wide cimport i64

cdef enum:
    OPTIMAL, INFEASIBLE, UNBOUNDED, CUT_OFF, FAILED

@cython.final
cdef class Simplex(Basis):
    cdef readonly i32 suspect, suspect_way
    cdef readonly i64 steps
    cdef public double primal_tolerance, dual_tolerance
    cdef i32 flips, candidate_count
    cdef i64 next_check
    cdef bint is_shifted
    cdef public object check
    cdef Ints candidates
    cdef Doubles saved

    cdef i32 optimise(self, double cutoff, i64 most_steps) except -1 nogil
    cdef i32 refresh(self, bint probing) except -1 nogil
    cdef i32 seek_dual_feasibility(self, i64 last_step) except -1 nogil
    cdef i32 suit_prices(self, double perturbation) noexcept nogil
    cdef i32 leaving_row(self) noexcept nogil
    cdef i32 entering_variable(self, double way, double gap) noexcept nogil
    cdef i32 nearest(self, i32 count, double gap) noexcept nogil
    cdef i32 dual(self, double cutoff, i64 last_step, bint probing) except -1 nogil
    cdef i32 primal(self, i64 last_step) except -1 nogil
    cdef i32 blocking_row(self, double way, double reach) noexcept nogil
    cdef void copy_state(self, bint back) noexcept nogil
    cdef double probe(self, i32 variable, double lower, double upper, double cutoff, i32 most_steps) except? -1 nogil
