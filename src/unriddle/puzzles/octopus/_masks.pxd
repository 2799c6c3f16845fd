from unriddle._core.native cimport u8, u64

cdef extern from "_masks.h" nogil:
    u64 top_bits(const u8* sixty_four_bytes)
