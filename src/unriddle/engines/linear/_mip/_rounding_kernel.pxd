from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints
from unriddle.engines.linear._mip._cuts_kernel cimport Cuts

ctypedef struct Term:  # of an equation in distances from bounds
    i32 variable
    i32 way  # 1 from the lower bound, and -1 from the upper
    double weight
    double distance

ctypedef Term* Terms

cdef class Rounder(Cuts):
    cdef i32 count, touched_count
    cdef double target, divisor, fraction
    cdef Terms terms
    cdef Ints integer, touched, is_touched
    cdef Doubles lower, upper, values, squares, cut, form

    cdef void read_point(self) noexcept
    cdef void flip(self, Terms term) noexcept
    cdef double depth(self, double divisor) noexcept
    cdef void spread(self, i32 variable, double in_cut, double in_form) noexcept
    cdef double expand(self) noexcept
    cdef double scale_for(self, bint is_short) noexcept
    cdef bint derive(self) noexcept
