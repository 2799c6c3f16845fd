cdef extern from "native.h" nogil:
    ctypedef unsigned char u8 "uint8_t"
    ctypedef unsigned short u16 "uint16_t"
    ctypedef unsigned int u32 "uint32_t"
    ctypedef unsigned long long u64 "uint64_t"
    ctypedef int i32 "int32_t"
    ctypedef long long i64 "int64_t"

    int cpu_vector_level()
    u64 load_word(const void* bytes)
    void surely_prefetch(const void* address)
    void prefer_huge_pages(void* start, size_t size)
    void* table_alloc(size_t size)
    void table_free(void* table, size_t size)

    int count_ones "__builtin_popcountll"(u64 word)
    int trailing_zeros "__builtin_ctzll"(u64 nonzero)
    int leading_zeros "__builtin_clzll"(u64 nonzero)
    void prefetch "__builtin_prefetch"(const void* address)
    bint usually "likely"(bint condition)
    bint rarely "unlikely"(bint condition)

ctypedef const u8* Text

# mypy cannot read Cython's own spellings of these.
ctypedef void nothing
ctypedef const i32 const_i32
ctypedef const u32 const_u32
ctypedef const i64 const_i64
ctypedef const u64 const_u64
