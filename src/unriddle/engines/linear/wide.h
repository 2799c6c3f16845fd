/* 128-bit integers, and the few operations on them that Cython has no words for. */
#ifndef UNRIDDLE_WIDE_H
#define UNRIDDLE_WIDE_H

#include <stdint.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

/* The absolute value, less one if negative: enough to bound a length in bits. */
static inline u128 magnitude(i128 value) { return value ^ (value >> 127); }

static inline int bit_length(u128 value) {
    uint64_t high = value >> 64, low = value;
    return high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
}

static inline i128 floor_divide(i128 value, i128 positive) {
    if (positive == 1) return value;
    i128 quotient = (magnitude(value) | positive) >> 63 ? value / positive
                                                        : (int64_t)value / (int64_t)positive;
    return quotient - (quotient * positive > value);
}

/* The compiler calls a library function for this, though x86-64 has an instruction. */
static inline uint64_t modulo(u128 value, uint64_t divisor) {
#ifdef __x86_64__
    uint64_t high = value >> 64, low = value;
    if (high >= divisor) high %= divisor;
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return high;
#else
    return value % divisor;
#endif
}

/* The inverse modulo 2^128, by Newton's method: each step doubles the 3 bits that are right. */
static inline u128 odd_inverse(u128 odd) {
    uint64_t low = odd, inverse = low;
    for (int step = 0; step < 5; step++) inverse *= 2 - low * inverse;
    return inverse * (2 - odd * inverse);
}

/* Bits 128 to 255 of a product, for factors below 2^127. */
static inline u128 high_product(u128 a, u128 b) {
    u128 a_low = (uint64_t)a, b_low = (uint64_t)b, a_high = a >> 64, b_high = b >> 64;
    return a_high * b_high + ((a_high * b_low + a_low * b_high + (a_low * b_low >> 64)) >> 64);
}

/* The sign of a * b - c * d, for factors from 0 to below 2^127. */
static inline int compare_products(u128 a, u128 b, u128 c, u128 d) {
    u128 left = 0, right = 0;
    if ((a | b | c | d) >> 64) left = high_product(a, b), right = high_product(c, d);
    if (left == right) left = a * b, right = c * d;
    return (left > right) - (left < right);
}

#endif
