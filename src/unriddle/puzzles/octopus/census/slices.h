/* A slice is the widest vector of this build, taken as one bit for each of LANES grids. */
#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 512
#elif defined(__AVX2__)
#define LANES 256
#else
#define LANES 128
#endif

typedef uint64_t Slice __attribute__((vector_size(LANES / 8), aligned(8), may_alias));

static inline Slice no_lanes(void) { return (Slice){0}; }
static inline uint64_t lanes_word(Slice lanes, size_t word) { return lanes[word]; }

static inline size_t count_lanes(Slice lanes) {
    size_t count = 0;
    for (int word = 0; word < LANES / 64; word++) count += __builtin_popcountll(lanes[word]);
    return count;
}

/* Make one lane of a slice hold the lowest bit of `bit`. */
static inline void put_lane(Slice *lanes, size_t lane, uint64_t bit) {
    uint64_t *word = (uint64_t *)lanes + lane / 64;
    *word = (*word & ~(1ULL << lane % 64)) | (bit & 1) << lane % 64;
}

/* The two outputs of a full adder. gcc 12 does not find these one-instruction forms itself. */
#if LANES == 512
#include <immintrin.h>
#define TABLE(a, b, c, truths) \
    ((Slice)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), truths))
static inline Slice parity(Slice a, Slice b, Slice c) { return TABLE(a, b, c, 0x96); }
static inline Slice majority(Slice a, Slice b, Slice c) { return TABLE(a, b, c, 0xE8); }
#else
static inline Slice parity(Slice a, Slice b, Slice c) { return a ^ b ^ c; }
static inline Slice majority(Slice a, Slice b, Slice c) { return (a & b) | ((a ^ b) & c); }
#endif
