from unriddle._native.native cimport u32, u64

cdef struct Pile:  # a growing list of states' numbers
    u32* items
    u64 count
    u64 room

cdef struct Step:  # a move that changes its state
    u64 name
    u64 hash
    u32 row  # which move
    u32 column  # which state of the batch

cdef union Price:  # floats that are not negative are in the order of their bits
    u64 bits
    double real

ctypedef Step* Steps
ctypedef Pile Heap[65]
