/* One bit from each of 64 bytes. */
#include <stdint.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

static inline uint64_t top_bits(const uint8_t *bytes) {
#ifdef __AVX512BW__
    return _mm512_movepi8_mask(_mm512_loadu_si512(bytes));
#else
    uint64_t bits = 0;
#ifdef __SSE2__
    for (int at = 0; at < 64; at += 16)
        bits |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(bytes + at))) << at;
#else
    for (int at = 0; at < 64; at++) bits |= (uint64_t)(bytes[at] >> 7) << at;
#endif
    return bits;
#endif
}
