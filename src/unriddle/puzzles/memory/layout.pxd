from unriddle._native.native cimport u32

cdef struct Link:  # a sparse number that has been said
    u32 number
    u32 turn
    u32 next

ctypedef Link* Links
