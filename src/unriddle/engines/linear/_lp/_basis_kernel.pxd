from unriddle._native.native cimport i32
from unriddle.engines.linear._algebra._factor_kernel cimport Factor, Sparse
from unriddle.engines.linear._algebra._memory_kernel cimport Bytes, Doubles, Ints, Memory
from unriddle.engines.linear.wide cimport i64

cdef enum:
    AT_LOWER, BASIC, AT_UPPER

cdef class Basis(Memory):
    cdef readonly i32 width, height
    cdef i32 room, movable_count, movable_columns, movable_entries
    cdef i64 aged
    cdef bint is_factored
    cdef double cost
    cdef Factor factor
    cdef Sparse rows, columns
    cdef Bytes places
    cdef Ints exponents, basic, movable, scratch
    cdef Doubles lower, upper, costs, shifts, values, prices, ways, weights
    cdef Doubles inverse_row, rates, column, spare

    cdef i32 scale(self, Doubles logs) except -1
    cdef void index_columns(self) noexcept nogil
    cdef void add_row(self, Ints columns, Doubles entries, i32 count) noexcept nogil
    cdef void keep_rows(self, Ints kept) noexcept nogil
    cdef i32 factorise(self) except -1 nogil
    cdef void rest(self, i32 variable, bint high) noexcept nogil
    cdef void list_movable(self) noexcept nogil
    cdef void add_column(self, Doubles vector, i32 variable, double times) noexcept nogil
    cdef void multiply(self, Doubles weights) noexcept nogil
    cdef void compute_values(self) noexcept nogil
    cdef void compute_prices(self) noexcept nogil
    cdef void compute_row(self, i32 row) noexcept nogil
    cdef void compute_column(self, i32 variable) noexcept nogil
    cdef void exchange(self, i32 row, i32 entering, bint high) noexcept nogil
