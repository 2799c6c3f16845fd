from unriddle._native.native cimport u8, u64

cdef extern from "unriddle/puzzles/octopus/masks.h" nogil:
    u64 top_bits(const u8* sixty_four_bytes)
