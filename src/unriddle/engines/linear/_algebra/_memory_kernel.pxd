from unriddle._native.native cimport i32
from unriddle.engines.linear.wide cimport Cells, i64

ctypedef char* Bytes
ctypedef i32* Ints
ctypedef i64* Longs
ctypedef double* Doubles
ctypedef void* Block
ctypedef Block* Blocks
ctypedef const double const_double

cdef class Memory:
    cdef Block last
    cdef Block take(self, size_t size, bint zeroed) except NULL
    cdef Ints ints(self, size_t count) except NULL
    cdef Longs longs(self, size_t count) except NULL
    cdef Doubles doubles(self, size_t count) except NULL
    cdef Cells wides(self, size_t count) except NULL
