from unriddle._native.native cimport u32

cdef extern from "unriddle/puzzles/bricks/peaks.h" nogil:
    ctypedef int Peak  # declared as a number, so that Cython passes operators on

    Peak peak(u32 a, u32 b, u32 c)
    u32 part_of(Peak numbers, int place)
    Peak higher(Peak a, Peak b)
