// Masks, packing and moves for the vectors of CPU-shaped kernels. x86 has an instruction for each,
// which the compiler does not find from the portable form beside it.
#pragma once

#if defined(__clang__) && defined(__AVX2__)
#define X86_LANES 1
#define PREFETCH_FOR_READING(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 0)
#define PREFETCH_FOR_WRITING(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 1)
#else
#define X86_LANES 0
#define PREFETCH_FOR_READING(pointer) prefetch(pointer, 1)
#define PREFETCH_FOR_WRITING(pointer) prefetch(pointer, 1)
#endif

// The number of the lowest set bit; 32 if there is none.
INLINE int lowest_bit(uint bits) {
    return popcount(~bits & (bits - 1));
}

// Bit n is set if lane n of a comparison's result is true.
INLINE uint lane_bits8(int8 condition) {
#if X86_LANES
    return __builtin_ia32_movmskps256(as_float8(condition));
#else
    const int8 bits = condition & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 four = bits.lo | bits.hi;
    return four.x | four.y | four.z | four.w;
#endif
}

INLINE uint lane_bits16(char16 condition) {
#if X86_LANES
    return __builtin_ia32_pmovmskb128(condition);
#else
    return lane_bits8(convert_int8(condition.lo)) | lane_bits8(convert_int8(condition.hi)) << 8;
#endif
}

// For each mask of eight bits, the numbers of its set bits, one in each four bits.
#define PACK_STEP(mask, lane, rest)                                                                \
    ((rest) << 4 * ((mask) >> (lane)&1) | ((mask) >> (lane)&1) * (lane))
#define PACK_1(m)                                                                                  \
    PACK_STEP(                                                                                     \
        m, 0,                                                                                      \
        PACK_STEP(                                                                                 \
            m, 1,                                                                                  \
            PACK_STEP(                                                                             \
                m, 2,                                                                              \
                PACK_STEP(                                                                         \
                    m, 3,                                                                          \
                    PACK_STEP(m, 4, PACK_STEP(m, 5, PACK_STEP(m, 6, PACK_STEP(m, 7, 0u))))))))
#define PACK_4(m) PACK_1(m), PACK_1(m + 1), PACK_1(m + 2), PACK_1(m + 3)
#define PACK_16(m) PACK_4(m), PACK_4(m + 4), PACK_4(m + 8), PACK_4(m + 12)
#define PACK_64(m) PACK_16(m), PACK_16(m + 16), PACK_16(m + 32), PACK_16(m + 48)
constant uint kPackedLanes[256] = {PACK_64(0), PACK_64(64), PACK_64(128), PACK_64(192)};

// Moves the lanes whose bit is set to the front, in order. The lanes after them hold any value.
INLINE int8 pack_lanes(int8 values, uint bits) {
    const uint8 sources = (uint8)(kPackedLanes[bits]) >> (uint8)(0, 4, 8, 12, 16, 20, 24, 28);
#if X86_LANES
    return __builtin_ia32_permvarsi256(values, as_int8(sources));
#else
    return shuffle(values, sources & 7);
#endif
}

// Whole vectors at any element of an array: DEFINE_UNALIGNED(global, int, 8) defines
// load_global_int8(from) and store_global_int8(value, to). POCL 3.1 turns vloadN and vstoreN into
// one move for each element, and often fails to put them together again.
#if X86_LANES

#define DEFINE_UNALIGNED(space, type, lanes)                                                       \
    typedef type##lanes __attribute__((aligned(sizeof(type)))) Unaligned_##space##_##type##lanes;  \
    INLINE type##lanes load_##space##_##type##lanes(space const type* from) {                      \
        return *(space const Unaligned_##space##_##type##lanes*)from;                              \
    }                                                                                              \
    INLINE void store_##space##_##type##lanes(type##lanes value, space type* to) {                 \
        *(space Unaligned_##space##_##type##lanes*)to = value;                                     \
    }

#else

#define DEFINE_UNALIGNED(space, type, lanes)                                                       \
    INLINE type##lanes load_##space##_##type##lanes(space const type* from) {                      \
        return vload##lanes(0, from);                                                              \
    }                                                                                              \
    INLINE void store_##space##_##type##lanes(type##lanes value, space type* to) {                 \
        vstore##lanes(value, 0, to);                                                               \
    }

#endif
