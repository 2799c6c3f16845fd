/* Sixteen 32-bit integers, in as many vector registers as the instruction set needs.
   The parts are explicit because gcc spills vectors that are wider than its registers. */
#ifndef UNRIDDLE_LANES_H
#define UNRIDDLE_LANES_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512DQ__)
#define PART_LANES 16
#define SIGN_BITS(part) _mm512_movepi32_mask((__m512i)(part))
#elif defined(__AVX2__)
#define PART_LANES 8
#define SIGN_BITS(part) _mm256_movemask_ps((__m256)(part))
#elif defined(__SSE2__)
#define PART_LANES 4
#define SIGN_BITS(part) _mm_movemask_ps((__m128)(part))
#else
#define PART_LANES 4
#define SIGN_BITS(p) (((p)[0] < 0) | ((p)[1] < 0) << 1 | ((p)[2] < 0) << 2 | ((p)[3] < 0) << 3)
#endif

typedef int32_t LanesPart __attribute__((vector_size(4 * PART_LANES), may_alias));
typedef uint32_t Wrapping __attribute__((vector_size(4 * PART_LANES)));
typedef struct { LanesPart part[16 / PART_LANES]; } Lanes;

#define LANES_INLINE static inline __attribute__((always_inline))
#define EACH_PART _Pragma("GCC unroll 4") for (int i = 0; i < 16 / PART_LANES; i++)
#define LANEWISE(expression) \
    { Lanes out; EACH_PART out.part[i] = (LanesPart)(expression); return out; }

static const int32_t LANE_BITS[16] __attribute__((aligned(64))) = {
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

LANES_INLINE Lanes splat(int32_t n) LANEWISE((LanesPart){0} + n)
LANES_INLINE Lanes plus(Lanes a, Lanes b) LANEWISE((Wrapping)a.part[i] + (Wrapping)b.part[i])
LANES_INLINE Lanes minus(Lanes a, Lanes b) LANEWISE((Wrapping)a.part[i] - (Wrapping)b.part[i])
LANES_INLINE Lanes both(Lanes a, Lanes b) LANEWISE(a.part[i] & b.part[i])
LANES_INLINE Lanes either(Lanes a, Lanes b) LANEWISE(a.part[i] | b.part[i])
LANES_INLINE Lanes flipped(Lanes a, int32_t bits) LANEWISE(a.part[i] ^ bits)
LANES_INLINE Lanes times(Lanes a, int32_t n) LANEWISE((Wrapping)a.part[i] * (uint32_t)n)
LANES_INLINE Lanes shifted_down(Lanes a, int n) LANEWISE(a.part[i] >> n)

/* n in the lanes that `mask` names, and 0 in the others. */
LANES_INLINE Lanes in_lanes(uint32_t mask, int32_t n) {
#ifdef __AVX512DQ__
    return (Lanes){{(LanesPart)_mm512_maskz_set1_epi32(mask, n)}};
#else
    LANEWISE(((((const LanesPart *)LANE_BITS)[i] & (int32_t)mask) != 0) & n)
#endif
}

LANES_INLINE uint32_t negative_lanes(Lanes a) {
    uint32_t mask = 0;
    EACH_PART mask |= (uint32_t)SIGN_BITS(a.part[i]) << (i * PART_LANES);
    return mask;
}

LANES_INLINE uint32_t nonzero_lanes(Lanes a) {
#ifdef __AVX512DQ__
    return _mm512_test_epi32_mask((__m512i)a.part[0], (__m512i)a.part[0]);
#else
    EACH_PART a.part[i] = a.part[i] == 0;
    return negative_lanes(a) ^ 0xFFFF;
#endif
}

LANES_INLINE Lanes lesser(Lanes a, Lanes b) {
#if defined(__AVX512DQ__)
    LANEWISE(_mm512_min_epi32((__m512i)a.part[i], (__m512i)b.part[i]))
#elif defined(__AVX2__)
    LANEWISE(_mm256_min_epi32((__m256i)a.part[i], (__m256i)b.part[i]))
#else
    LANEWISE(a.part[i] ^ ((a.part[i] ^ b.part[i]) & (b.part[i] < a.part[i])))
#endif
}

LANES_INLINE int32_t *lanes_of(Lanes *a) { return (int32_t *)a; }

#endif
