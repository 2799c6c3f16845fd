cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Doubles, Ints, Memory
from unriddle.engines.linear.wide cimport i64

ctypedef struct Sparse:  # the entries of vector i are those from starts[i] to starts[i + 1]
    Ints starts
    Ints indices
    Doubles values

ctypedef struct Etas:  # a product of elementary matrices
    i32 count
    Ints pivots
    Doubles inverses
    Sparse entries

ctypedef struct Entry:
    i32 place[2]  # the row, and the column
    double value

ctypedef struct Line:  # a row or a column of what is left to eliminate
    i32 start, length, room, before, after

ctypedef Sparse* Matrix
ctypedef Etas* Product
ctypedef Entry* Entries
ctypedef Line* Lines

@cython.final
cdef class Factor(Memory):
    cdef i32 height, most_rows, room, used, lower_count, upper_count, pivots, factored, pivot_row, pivot_column
    cdef i64 work, cost
    cdef double threshold
    cdef Lines lines
    cdef Ints first, others, order, row_of, marks, basic
    cdef Doubles values, inverses, multipliers
    cdef Entries lower, upper
    cdef Etas forward, backward

    cdef i32 allot(self, Product etas, i32 count, i32 room) except -1
    cdef i32 reserve(self, i64 room) except -1
    cdef i32 factorise(self, Matrix columns, i32 width, i32 height, Ints wanted, i32 count) except -1 nogil
    cdef void link(self, i32 line) noexcept nogil
    cdef void unlink(self, i32 line) noexcept nogil
    cdef void append(self, i32 line, i32 other, double value) noexcept nogil
    cdef double remove(self, i32 line, i32 other) noexcept nogil
    cdef bint is_stable(self, i32 row, i32 column) noexcept nogil
    cdef bint find_pivot(self) noexcept nogil
    cdef bint eliminate(self, i32 row, i32 column) noexcept nogil
    cdef void arrange(self, Product etas, bint upper, i32 key) noexcept nogil
    cdef void apply(self, Product etas, Doubles vector) noexcept nogil
    cdef void solve(self, Doubles vector) noexcept nogil
    cdef void solve_transposed(self, Doubles vector) noexcept nogil
    cdef void update(self, i32 row, Doubles column) noexcept nogil
