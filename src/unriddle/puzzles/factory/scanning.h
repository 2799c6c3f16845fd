/* Questions about 32 bytes of text at once. */
#include <stdint.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

/* A bit for each byte from `least` to `most`. */
static inline uint32_t bytes_between(const uint8_t *text, int least, int most) {
    uint32_t found = 0;
#if defined(__AVX2__)
    __m256i over = _mm256_sub_epi8(_mm256_loadu_si256((const void *)text), _mm256_set1_epi8(least));
    __m256i kept = least == most ? _mm256_setzero_si256()
                                 : _mm256_min_epu8(over, _mm256_set1_epi8(most - least));
    found = _mm256_movemask_epi8(_mm256_cmpeq_epi8(kept, over));
#elif defined(__SSE2__)
    for (int at = 0; at < 32; at += 16) {
        __m128i over = _mm_sub_epi8(_mm_loadu_si128((const void *)(text + at)), _mm_set1_epi8(least));
        __m128i kept = _mm_min_epu8(over, _mm_set1_epi8(most - least));
        found |= (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(kept, over)) << at;
    }
#else
    for (int at = 0; at < 32; at++) found |= (uint32_t)(text[at] >= least && text[at] <= most) << at;
#endif
    return found;
}

/* The sum of 2^digit over the first `count` of the digits text[0], text[2], ..., text[30]. */
static inline uint32_t sum_of_powers(const uint8_t *text, int count) {
#ifdef __AVX2__
    __m256i digits = _mm256_loadu_si256((const void *)text), one = _mm256_set1_epi32(1);
    __m256i places = _mm256_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14), nibble = _mm256_set1_epi32(15);
    __m256i even = _mm256_and_si256(_mm256_sllv_epi32(one, _mm256_and_si256(digits, nibble)),
                                    _mm256_cmpgt_epi32(_mm256_set1_epi32(count), places));
    __m256i odd = _mm256_and_si256(
        _mm256_sllv_epi32(one, _mm256_and_si256(_mm256_srli_epi32(digits, 16), nibble)),
        _mm256_cmpgt_epi32(_mm256_set1_epi32(count - 1), places));
    __m256i eight = _mm256_add_epi32(even, odd);
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    sum = _mm_add_epi32(sum, _mm_unpackhi_epi64(sum, sum));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_epi64(sum, 32)));
#else
    uint32_t sum = 0;
    for (int place = 0; place < count; place++) sum += 1u << (text[2 * place] & 15);
    return sum;
#endif
}
