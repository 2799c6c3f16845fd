from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Memory
from unriddle.engines.linear._mip._domain_kernel cimport Change, Changes, Domain
from unriddle.engines.linear.wide cimport i128, i64

ctypedef struct Node:
    i128 bound  # proved
    Node* parent
    Node* next  # on the stack, or on the way down to a node that is being entered
    Change branch
    Changes changes  # the others that are made here, and are no row's doing
    char* basis  # for its children
    i32 depth, change_count, mark, waiting, unclosed, is_offered
    i64 order
    i64 cases[2]
    i64 results[2]  # of each child: a contradiction or, if negative, that it holds nothing better
    double estimate, cost, moved

ctypedef Node* Link

cdef class Nodes(Memory):
    cdef Domain domain
    cdef readonly i64 held, result
    cdef i64 count, room, made
    cdef i32 base, depth_order
    cdef bint is_logged
    cdef Link current, deepest, stack
    cdef Link* heap

    cdef void* allot(self, size_t size) except NULL nogil
    cdef Link create(self, Link parent) except NULL nogil
    cdef bint precedes(self, Link first, Link second) noexcept nogil
    cdef i32 push(self, Link node) except -1 nogil
    cdef Link pop(self) noexcept nogil
    cdef bint enter(self, Link node) noexcept nogil
    cdef void close(self, Link node, i64 result) noexcept nogil
    cdef list opened(self)
