cimport cython
from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._memory_kernel cimport Bytes, Ints, Memory
from unriddle.engines.linear.wide cimport i128, i64

ctypedef const char* Words

@cython.final
cdef class Log(Memory):
    cdef public i64 count
    cdef i64 size, room, first_own
    cdef Bytes text
    cdef Ints names
    cdef bytes claim_text
    cdef Words claim

    cdef void write(self, Words words) noexcept nogil
    cdef void digits(self, char before, i128 value) noexcept nogil
    cdef void number(self, i128 value, i32 shift) noexcept nogil
    cdef void cite(self, i64 fact) noexcept nogil
    cdef void begin(self, i128 least, i32 shift, i32 terms) noexcept nogil
    cdef void term(self, i32 column, i128 entry) noexcept nogil
    cdef void rule(self, Words name, i32 premises) noexcept nogil
    cdef void premise(self, i64 fact, i128 weight, i32 shift) noexcept nogil
    cdef i64 end(self) noexcept nogil
    cdef i64 divide(self, Words name, i64 fact, i128 divisor) noexcept nogil
    cdef i64 assume(self, Ints columns, i64* entries, i32 count, i128 side, bint above) noexcept nogil
    cdef i64 unsplit(self, i64 below, i64 lower_case, i64 above, i64 upper_case) noexcept nogil
