/* Four 32-bit numbers below 2^31. C's operators work on each. */
#include <stdint.h>
#ifdef __SSE4_1__
#include <immintrin.h>
#endif

typedef int32_t Peak __attribute__((vector_size(16)));

#define peak(a, b, c) ((Peak){a, b, c, 0})
#define part_of(numbers, place) ((uint32_t)(numbers)[place])

static inline Peak higher(Peak a, Peak b) {
#ifdef __SSE4_1__
    return (Peak)_mm_max_epi32((__m128i)a, (__m128i)b);
#else
    return a ^ ((a ^ b) & (b > a));
#endif
}
