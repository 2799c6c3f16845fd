/* Four 64-bit words. C's operators work on each word, and repeat a plain word four times. */
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef uint64_t Quad __attribute__((vector_size(32)));

#define quad(a, b, c, d) ((Quad){a, b, c, d})
#define word_of(words, place) ((words)[place])

#ifdef __AVX2__
#define rotated_up(words) ((Quad)_mm256_permute4x64_epi64((__m256i)(words), 0x93))
#define rotated_down(words) ((Quad)_mm256_permute4x64_epi64((__m256i)(words), 0x39))
static inline int any_bit(Quad words, uint64_t mask) {
    return !_mm256_testz_si256((__m256i)words, _mm256_set1_epi64x(mask));
}
#else
static inline Quad rotated_up(Quad w) { return quad(w[3], w[0], w[1], w[2]); }
static inline Quad rotated_down(Quad w) { return quad(w[1], w[2], w[3], w[0]); }
static inline int any_bit(Quad w, uint64_t mask) { return !!((w[0] | w[1] | w[2] | w[3]) & mask); }
#endif
