cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Memory
from unriddle.engines.linear._mip._node_lp_kernel cimport NodeLP
from unriddle.engines.linear.wide cimport i64

cdef enum:
    RELIABILITY, FRACTIONAL, GUIDED, VECTOR_LENGTH, LOCKS, PSEUDOCOST, UPWARDS

@cython.final
cdef class Brancher(Memory):
    cdef NodeLP lp
    cdef i32 width
    cdef i64 probe_work
    cdef bint is_up_first, has_guide
    cdef double rises[2]
    cdef Doubles history, scores, guide, locks

    cdef void learn(self, i32 column, i32 up, i32 kind, double value) noexcept nogil
    cdef double mean(self, i32 column, i32 up, i32 kind) noexcept nogil
    cdef double score(self, i32 column, double down, double up) noexcept nogil
    cdef i32 choose(self, double cutoff, bint may_probe) except -1 nogil
    cdef double probe(self, i32 column, i32 up, double cutoff) except? -1 nogil
    cdef i32 choose_for_dive(self, i32 rule) noexcept nogil
