from unriddle._native.native cimport Text, u8, u32, u64

cdef struct Pile:  # a growing list of states' numbers
    u32* items
    u64 count
    u64 capacity

cdef struct Step:  # a move that changes its state
    u64 name
    u64 hash
    u32 row  # which move
    u32 column  # which state of the batch

cdef union Price:  # floats that are not negative are in the order of their bits
    u64 bits
    double real

ctypedef Pile* Piles
ctypedef Step* Steps
ctypedef Text* Rows
ctypedef u32* Numbers
ctypedef u64* Words
ctypedef Pile Heap[65]

ctypedef Py_buffer Buffer

cdef struct Flat:  # a one-dimensional array
    Text items
    u64 size
    u8 kind
