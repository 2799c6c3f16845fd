cdef extern from "unriddle/engines/linear/wide.h" nogil:
    # Cython knows no wider rank than long long. So that a mixture is given the wide type, use these
    # words beside them, and not those of `native`.
    ctypedef long i64 "int64_t"
    ctypedef unsigned long u64 "uint64_t"
    ctypedef long long i128
    ctypedef unsigned long long u128

    u128 magnitude(i128 value)
    int bit_length(u128 value)
    i128 floor_divide(i128 value, i128 positive)
    int compare_products(u128 a, u128 b, u128 c, u128 d)
    u64 modulo(u128 value, u64 divisor)
    u128 odd_inverse(u128 odd)

ctypedef i128* Cells

ctypedef struct Tableau:
    Cells cells
    int* basic
    int* nonbasic
    int height
    int width
    int stride
    int unsigned_from  # the first row that may not be negative
    i128 determinant
    u128 top  # at least as long as any cell
    i128 value  # of the last coordinate, in the layer being searched

ctypedef Tableau* Table
