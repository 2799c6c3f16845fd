cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Bytes, Ints, Longs, Memory
from unriddle.engines.linear.wide cimport Cells, i64, u64

ctypedef struct Digit:  # of an entry, in base `prime`
    i32 place[2]  # the row, and the column
    i32 power
    i64 value

ctypedef Digit* Digits

@cython.final
cdef class Lifting(Memory):
    cdef readonly list rows, columns
    cdef i64 prime, room
    cdef i32 size, longest, longest_entry, steps, transposed
    cdef bytearray entries, targets, solution
    cdef list denominator
    cdef object check
    cdef Ints starts, places
    cdef Longs factors, inverses
    cdef Cells sums, carries

    cdef i32 add_digits(self, bytearray digits, i32 row, i32 column, object value) except -1
    cdef i32 eliminate(self, list lines, Ints order, Ints hints, Ints pivot_of, i32 width) except -1
    cdef void solve(self, Longs digit) noexcept nogil
    cdef object whole(self, i32 place, Longs limbs)
