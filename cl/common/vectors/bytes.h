// The widest vector of bytes that a CPU has. OpenCL's own end at 16 lanes, and x86 has 32.
#pragma once

#include "common/target.h"
#include "common/vectors/masks.h"
#include "common/vectors/words.h"

#if TARGET_AVX2

typedef uchar Bytes __attribute__((ext_vector_type(32)));
typedef uchar UnalignedBytes __attribute__((ext_vector_type(32), aligned(1)));
typedef char SignedBytes __attribute__((ext_vector_type(32)));
enum { kByteLanes = 32 };

#define COUNT_FROM_4(n) n, n + 1, n + 2, n + 3
#define COUNT_FROM_16(n)                                                                           \
    COUNT_FROM_4(n), COUNT_FROM_4(n + 4), COUNT_FROM_4(n + 8), COUNT_FROM_4(n + 12)
#define COUNT_FROM_32(n) COUNT_FROM_16(n), COUNT_FROM_16(n + 16)

INLINE Bytes byte_lane_numbers(void) {
    return (Bytes)(COUNT_FROM_32(0));
}

// From any address.
INLINE Bytes load_bytes(global const uchar* from) {
    return *(global const UnalignedBytes*)from;
}

INLINE Bytes load_private_bytes(const uchar* from) {
    return *(const UnalignedBytes*)from;
}

// Each lane's neighbour below, the first taking the last of `before`.
INLINE Bytes bytes_below(Bytes before, Bytes bytes) {
    return __builtin_shufflevector(before, bytes, COUNT_FROM_32(31));
}

// Each lane's neighbour above, the last taking the first of `after`.
INLINE Bytes bytes_above(Bytes bytes, Bytes after) {
    return __builtin_shufflevector(bytes, after, COUNT_FROM_32(1));
}

// Bit n is set if lane n of the two is equal.
INLINE uint equal_byte_lanes(Bytes a, Bytes b) {
    return __builtin_ia32_pmovmskb256(a == b);
}

// (a + b + 1) / 2.
INLINE Bytes mean_bytes(Bytes a, Bytes b) {
    return __builtin_astype(
        __builtin_ia32_pavgb256(__builtin_astype(a, SignedBytes), __builtin_astype(b, SignedBytes)),
        Bytes);
}

INLINE uchar least_byte(Bytes bytes) {
    const uchar16 sixteen = bytes.lo < bytes.hi ? bytes.lo : bytes.hi;
    const uchar16 odd = as_uchar16(as_ushort8(sixteen) >> (ushort)8);
    return __builtin_ia32_phminposuw128(as_short8(sixteen < odd ? sixteen : odd))[0];
}

// Row n holds the number of bits in which each nibble differs from n.
// clang-format off
constant uchar16 kNibbleDistances[16] = {
    (uchar16)(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4),
    (uchar16)(1, 0, 2, 1, 2, 1, 3, 2, 2, 1, 3, 2, 3, 2, 4, 3),
    (uchar16)(1, 2, 0, 1, 2, 3, 1, 2, 2, 3, 1, 2, 3, 4, 2, 3),
    (uchar16)(2, 1, 1, 0, 3, 2, 2, 1, 3, 2, 2, 1, 4, 3, 3, 2),
    (uchar16)(1, 2, 2, 3, 0, 1, 1, 2, 2, 3, 3, 4, 1, 2, 2, 3),
    (uchar16)(2, 1, 3, 2, 1, 0, 2, 1, 3, 2, 4, 3, 2, 1, 3, 2),
    (uchar16)(2, 3, 1, 2, 1, 2, 0, 1, 3, 4, 2, 3, 2, 3, 1, 2),
    (uchar16)(3, 2, 2, 1, 2, 1, 1, 0, 4, 3, 3, 2, 3, 2, 2, 1),
    (uchar16)(1, 2, 2, 3, 2, 3, 3, 4, 0, 1, 1, 2, 1, 2, 2, 3),
    (uchar16)(2, 1, 3, 2, 3, 2, 4, 3, 1, 0, 2, 1, 2, 1, 3, 2),
    (uchar16)(2, 3, 1, 2, 3, 4, 2, 3, 1, 2, 0, 1, 2, 3, 1, 2),
    (uchar16)(3, 2, 2, 1, 4, 3, 3, 2, 2, 1, 1, 0, 3, 2, 2, 1),
    (uchar16)(2, 3, 3, 4, 1, 2, 2, 3, 1, 2, 2, 3, 0, 1, 1, 2),
    (uchar16)(3, 2, 4, 3, 2, 1, 3, 2, 2, 1, 3, 2, 1, 0, 2, 1),
    (uchar16)(3, 4, 2, 3, 2, 3, 1, 2, 2, 3, 1, 2, 1, 2, 0, 1),
    (uchar16)(4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0),
};
// clang-format on

// A nibble, in the form in which differing_bits takes it.
INLINE Bytes nibble_key(uint nibble) {
    const uchar16 distances = kNibbleDistances[nibble];
    return __builtin_shufflevector(distances, distances, COUNT_FROM_32(0));
}

// For lanes that hold a nibble each, the number of bits in which they differ from the key's.
INLINE Bytes differing_bits(Bytes key, Bytes nibbles) {
    return __builtin_astype(__builtin_ia32_pshufb256(__builtin_astype(key, SignedBytes),
                                                     __builtin_astype(nibbles, SignedBytes)),
                            Bytes);
}

#else

typedef uchar16 Bytes;
enum { kByteLanes = 16 };

INLINE Bytes byte_lane_numbers(void) {
    return (Bytes)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

INLINE Bytes load_bytes(global const uchar* from) {
    return vload16(0, from);
}

INLINE Bytes load_private_bytes(const uchar* from) {
    return vload16(0, from);
}

INLINE Bytes bytes_below(Bytes before, Bytes bytes) {
    Bytes below = bytes.s00123456789abcde;
    below.s0 = before.sf;
    return below;
}

INLINE Bytes bytes_above(Bytes bytes, Bytes after) {
    Bytes above = bytes.s123456789abcdeff;
    above.sf = after.s0;
    return above;
}

INLINE uint equal_byte_lanes(Bytes a, Bytes b) {
    return lane_bits16(a == b);
}

INLINE Bytes mean_bytes(Bytes a, Bytes b) {
    return rhadd(a, b);
}

INLINE uchar least_byte(Bytes bytes) {
    const uchar8 eight = min(bytes.lo, bytes.hi);
    const uchar4 four = min(eight.lo, eight.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

INLINE Bytes nibble_key(uint nibble) {
    return (Bytes)((uchar)nibble);
}

INLINE Bytes differing_bits(Bytes key, Bytes nibbles) {
    return popcount(key ^ nibbles);
}

#endif

INLINE Bytes same_bytes(int value) {
    return (Bytes)((uchar)value);
}

INLINE Bytes lesser_bytes(Bytes a, Bytes b) {
    return a < b ? a : b;
}

// At most 255.
INLINE Bytes add_bytes(Bytes a, Bytes b) {
    const Bytes sum = a + b;
    return sum < a ? same_bytes(255) : sum;
}

// `low` in the lanes before `lane`, which may be any number, and `high` in the rest.
INLINE Bytes splice_bytes(Bytes low, int lane, Bytes high) {
    return byte_lane_numbers() < same_bytes(clamp(lane, 0, (int)kByteLanes)) ? low : high;
}
