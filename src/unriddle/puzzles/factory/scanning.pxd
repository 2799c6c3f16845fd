from unriddle._native.native cimport u8, u32

cdef extern from "unriddle/puzzles/factory/scanning.h" nogil:
    u32 bytes_between(const u8* thirty_two_bytes, int least, int most)
    u32 sum_of_powers(const u8* thirty_two_bytes, int count)
