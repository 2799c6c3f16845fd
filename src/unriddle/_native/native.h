/* Machine instructions and system calls that Cython has no words for. Needs gcc or clang. */
#ifndef UNRIDDLE_NATIVE_H
#define UNRIDDLE_NATIVE_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the kernels read text as little-endian words"
#endif

static inline int cpu_vector_level(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return 0;
    return 1 + (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
                && __builtin_cpu_supports("avx512vl"));
#else
    return 0;
#endif
}

static inline uint64_t load_word(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* gcc drops the call of a function that does nothing but prefetch. */
static inline void surely_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* Zeroed memory for a big table. Huge pages spare most TLB misses and page faults.
   Under AddressSanitizer it comes from the heap, where overruns are seen. */
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/mman.h>
#define HUGE_PAGE ((size_t)2 << 20)
static inline size_t whole_pages(size_t size) { return (size + HUGE_PAGE - 1) & -HUGE_PAGE; }
static inline void prefer_huge_pages(void *start, size_t size) {
    size_t skipped = -(uintptr_t)start & (HUGE_PAGE - 1); /* only aligned pages can be huge */
    if (size >= skipped + HUGE_PAGE)
        madvise((char *)start + skipped, (size - skipped) & -HUGE_PAGE, MADV_HUGEPAGE);
}
static inline void *table_alloc(size_t size) {
    if (size < HUGE_PAGE / 4) return calloc(size + !size, 1);
    size = whole_pages(size);
    char *mapped = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t skipped = -(uintptr_t)mapped & (HUGE_PAGE - 1);
    if (skipped) munmap(mapped, skipped);
    munmap(mapped + skipped + size, HUGE_PAGE - skipped);
    prefer_huge_pages(mapped + skipped, size);
    return mapped + skipped;
}
static inline void table_free(void *table, size_t size) {
    if (size < HUGE_PAGE / 4) free(table);
    else if (table) munmap(table, whole_pages(size));
}
#else
static inline void prefer_huge_pages(void *start, size_t size) {}
static inline void *table_alloc(size_t size) { return calloc(size + !size, 1); }
static inline void table_free(void *table, size_t size) { free(table); }
#endif

#endif
