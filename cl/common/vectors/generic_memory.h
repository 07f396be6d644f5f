// Gathers and lists at the width of generic.h. A gather reads, for each lane, from wherever that
// lane's index points.
#pragma once

#include "common/vectors/generic.h"
#include "common/vectors/memory.h"

#ifdef LANES

typedef struct {
    Ints words[4];
} FourWords;

#if LANES == 8

typedef struct {
    Ints x, y;
} IntPairs;

// Picks lanes from two vectors in a row. The orders below are one instruction each on x86.
#define MIX(one, other, order) ((int16)(one, other)).order

INLINE Ints gather(global const int* words, Ints at) {
    return (Ints)(words[(uint)at.s0], words[(uint)at.s1], words[(uint)at.s2], words[(uint)at.s3],
                  words[(uint)at.s4], words[(uint)at.s5], words[(uint)at.s6], words[(uint)at.s7]);
}

INLINE Ints gather_bytes(global const uchar* bytes, Ints at) {
    return gather8_uchar(bytes, at);
}

INLINE Ints gather_local_shorts(local const ushort* shorts, Ints at) {
    return gather8_local_ushort(shorts, at);
}

INLINE IntPairs gather_pairs(global const int2* pairs, Ints at) {
    global const long* both = (global const long*)pairs;
    const int8 a = as_int8(
        (long4)(both[(uint)at.s0], both[(uint)at.s1], both[(uint)at.s4], both[(uint)at.s5]));
    const int8 b = as_int8(
        (long4)(both[(uint)at.s2], both[(uint)at.s3], both[(uint)at.s6], both[(uint)at.s7]));
    return (IntPairs){MIX(a, b, s028a46ce), MIX(a, b, s139b57df)};
}

// `to` is a multiple of eight pairs into its buffer.
INLINE void store_pairs(IntPairs pairs, global int2* to) {
    ((global int8*)to)[0] = MIX(pairs.x, pairs.y, s08192a3b);
    ((global int8*)to)[1] = MIX(pairs.x, pairs.y, s4c5d6e7f);
}

INLINE int8 load_two_fours(global const int* words, size_t scale, uint first, uint second) {
    return (int8)(load_global_int4(words + scale * first),
                  load_global_int4(words + scale * second));
}

// The four words from each of `scale * at` on, for the price of one gather.
INLINE FourWords gather_scaled(global const int* words, size_t scale, Ints at) {
    const int8 a = load_two_fours(words, scale, at.s0, at.s4);
    const int8 b = load_two_fours(words, scale, at.s1, at.s5);
    const int8 c = load_two_fours(words, scale, at.s2, at.s6);
    const int8 d = load_two_fours(words, scale, at.s3, at.s7);
    const int8 ab_low = MIX(a, b, s08194c5d), ab_high = MIX(a, b, s2a3b6e7f);
    const int8 cd_low = MIX(c, d, s08194c5d), cd_high = MIX(c, d, s2a3b6e7f);
    return (FourWords){{MIX(ab_low, cd_low, s018945cd), MIX(ab_low, cd_low, s23ab67ef),
                        MIX(ab_high, cd_high, s018945cd), MIX(ab_high, cd_high, s23ab67ef)}};
}

INLINE FourWords gather_vectors(global const int4* vectors, Ints at) {
    return gather_scaled((global const int*)vectors, 4, at);
}

// Appends the lanes at which `condition` holds to a list of `count`, and returns its new length.
// Up to seven places after its end are overwritten.
INLINE int append_lanes(int* list, int count, Ints values, Ints condition) {
    store_private_int8(pack_lanes(values, lane_bits(condition)), list + count);
    return count + count_lanes(condition);
}

// The entries of a list of `count` from `first` on. Spare lanes repeat the last.
INLINE Ints listed_lanes(const int* list, int first, int count) {
    const int last = count - 1;
    return (Ints)(list[min(first, last)], list[min(first + 1, last)], list[min(first + 2, last)],
                  list[min(first + 3, last)], list[min(first + 4, last)],
                  list[min(first + 5, last)], list[min(first + 6, last)],
                  list[min(first + 7, last)]);
}

#else

typedef int2 IntPairs;

INLINE Ints gather(global const int* words, Ints at) {
    return words[at];
}

INLINE Ints gather_bytes(global const uchar* bytes, Ints at) {
    return bytes[at];
}

INLINE Ints gather_local_shorts(local const ushort* shorts, Ints at) {
    return shorts[at];
}

INLINE IntPairs gather_pairs(global const int2* pairs, Ints at) {
    return pairs[at];
}

INLINE void store_pairs(IntPairs pairs, global int2* to) {
    *to = pairs;
}

INLINE FourWords gather_scaled(global const int* words, size_t scale, Ints at) {
    const int4 four = vload4(0, words + scale * at);
    return (FourWords){{four.x, four.y, four.z, four.w}};
}

INLINE FourWords gather_vectors(global const int4* vectors, Ints at) {
    const int4 four = vectors[at];
    return (FourWords){{four.x, four.y, four.z, four.w}};
}

// A work-item that takes one element at a time lists one at most.
INLINE int append_lanes(int* list, int count, Ints values, Ints condition) {
    list[0] = values;
    return condition != 0;
}

INLINE Ints listed_lanes(const int* list, int first, int count) {
    return list[0];
}

#endif

INLINE FourWords gather_four(global const int* words, Ints at) {
    return gather_scaled(words, 1, at);
}

#endif
