cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._mip._branching_kernel cimport Brancher
from unriddle.engines.linear._mip._counting_kernel cimport Counter
from unriddle.engines.linear._mip._node_lp_kernel cimport NodeLP
from unriddle.engines.linear._mip._nodes_kernel cimport Link, Nodes
from unriddle.engines.linear.wide cimport i128, i64

cdef enum:
    GOING_ON, PAUSED, FINISHED, CANDIDATE, UNSURE, DECLINED

@cython.final
cdef class Tree(Nodes):
    cdef NodeLP lp
    cdef Brancher brancher
    cdef public Counter counter
    cdef readonly i64 nodes
    cdef readonly i128 counted
    cdef public i64 patience
    cdef public i32 rule
    cdef public bint is_depth_first, is_heuristic, is_exhaustive, has_ties
    cdef i32 plunged, entered_size
    cdef i64 last_solved

    cdef i32 advance(self) except -1 nogil
    cdef Link select(self) except NULL nogil
    cdef i32 end(self, i32 reason) noexcept nogil
    cdef i32 examine(self, Link node) except -1 nogil
    cdef i32 least_whole(self) noexcept nogil
    cdef i32 branch(self, i32 column, double value, bint is_up_first) except -1 nogil
