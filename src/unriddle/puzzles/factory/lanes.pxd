from unriddle._native.native cimport i32, u32

cdef extern from "unriddle/puzzles/factory/lanes.h" nogil:
    ctypedef struct Lanes:
        pass

    Lanes splat(i32 n)
    Lanes plus(Lanes a, Lanes b)
    Lanes minus(Lanes a, Lanes b)
    Lanes both(Lanes a, Lanes b)
    Lanes either(Lanes a, Lanes b)
    Lanes lesser(Lanes a, Lanes b)
    Lanes flipped(Lanes a, i32 bits)
    Lanes times(Lanes a, i32 n)
    Lanes shifted_down(Lanes a, int n)
    Lanes in_lanes(u32 mask, i32 n)
    u32 negative_lanes(Lanes a)
    u32 nonzero_lanes(Lanes a)
    i32* lanes_of(Lanes* a)
