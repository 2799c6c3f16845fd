from unriddle._native.native cimport u64

cdef extern from "unriddle/puzzles/octopus/quads.h" nogil:
    ctypedef unsigned long long Quad  # declared as a number, so that Cython passes operators on

    Quad quad(u64 a, u64 b, u64 c, u64 d)
    u64 word_of(Quad words, int place)
    Quad rotated_up(Quad words)
    Quad rotated_down(Quad words)
    bint any_bit(Quad words, u64 mask)
