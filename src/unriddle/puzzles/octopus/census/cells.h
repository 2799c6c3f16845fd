/* A byte for each of up to 32 cells, in four words. No byte may carry into the next. */
#include <stdint.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

typedef uint64_t Cells __attribute__((vector_size(32), aligned(1), may_alias));

static inline Cells cells_from(const char *bytes) { return *(const Cells *)bytes; }
static inline uint64_t cells_word(Cells cells, int word) { return cells[word]; }

/* The top bit of each byte. */
static inline uint32_t top_bits(Cells cells) {
#if defined(__AVX2__)
    return _mm256_movemask_epi8((__m256i)cells);
#elif defined(__SSE2__)
    return _mm_movemask_epi8(_mm_set_epi64x(cells[1], cells[0]))
           | (uint32_t)_mm_movemask_epi8(_mm_set_epi64x(cells[3], cells[2])) << 16;
#else
    uint32_t bits = 0;
    for (int word = 0; word < 4; word++)
        bits |= (cells[word] & 0x8080808080808080) * 0x0002040810204081 >> 56 << 8 * word;
    return bits;
#endif
}
