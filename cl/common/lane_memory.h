// Reads an element for each lane, from wherever that lane's index points.
#pragma once

#include "common/lane_types.h"

typedef struct {
    Ints words[4];
} FourWords;

#if LANES == 8

DEFINE_UNALIGNED(global, int, 4)

// Picks lanes from two vectors in a row. The orders below are one instruction each on x86.
#define MIX(one, other, order) ((int16)(one, other)).order

INLINE Ints gather(global const int* words, Ints at) {
#define WORD(lane) words[(uint)at.s##lane]
    return (Ints)(EACH_LANE(WORD));
}

INLINE IntPairs gather_pairs(global const int2* pairs, Ints at) {
#define PAIR(lane) ((global const long*)pairs)[(uint)at.s##lane]
    const int8 a = as_int8((long4)(PAIR(0), PAIR(1), PAIR(4), PAIR(5)));
    const int8 b = as_int8((long4)(PAIR(2), PAIR(3), PAIR(6), PAIR(7)));
    return (IntPairs){MIX(a, b, s028a46ce), MIX(a, b, s139b57df)};
}

// `to` is a multiple of eight pairs into its buffer.
INLINE void store_pairs(IntPairs pairs, global int2* to) {
    ((global int8*)to)[0] = MIX(pairs.x, pairs.y, s08192a3b);
    ((global int8*)to)[1] = MIX(pairs.x, pairs.y, s4c5d6e7f);
}

// The four words from each of `scale * at` on, for the price of one gather.
INLINE FourWords gather_scaled(global const int* words, size_t scale, Ints at) {
#define FOUR(lane) load_global_int4(words + scale * (uint)at.s##lane)
    const int8 a = (int8)(FOUR(0), FOUR(4)), b = (int8)(FOUR(1), FOUR(5));
    const int8 c = (int8)(FOUR(2), FOUR(6)), d = (int8)(FOUR(3), FOUR(7));
    const int8 ab_low = MIX(a, b, s08194c5d), ab_high = MIX(a, b, s2a3b6e7f);
    const int8 cd_low = MIX(c, d, s08194c5d), cd_high = MIX(c, d, s2a3b6e7f);
    return (FourWords){{MIX(ab_low, cd_low, s018945cd), MIX(ab_low, cd_low, s23ab67ef),
                        MIX(ab_high, cd_high, s018945cd), MIX(ab_high, cd_high, s23ab67ef)}};
}

INLINE FourWords gather_vectors(global const int4* vectors, Ints at) {
    return gather_scaled((global const int*)vectors, 4, at);
}

DEFINE_UNALIGNED(private, int, 8)

// Appends the lanes at which `condition` holds to a list of `count`, and returns its new length.
// Up to seven places after its end are overwritten.
INLINE int append_lanes(int* list, int count, Ints values, Ints condition) {
    store_private_int8(pack_lanes(values, lane_bits(condition)), list + count);
    return count + count_lanes(condition);
}

#else

INLINE int append_lanes(int* list, int count, Ints values, Ints condition) {
    list[0] = values; // a work-item that takes one element at a time lists one at most
    return condition != 0;
}

INLINE Ints gather(global const int* words, Ints at) {
    return words[at];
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

#endif

// The entries of a list of `count` from `first` on. Spare lanes repeat the last.
INLINE Ints listed_lanes(const int* list, int first, int count) {
#define LISTED(lane) list[LANES == 1 ? 0 : min(first + lane, count - 1)]
    return (Ints)(EACH_LANE(LISTED));
}

INLINE FourWords gather_four(global const int* words, Ints at) {
    return gather_scaled(words, 1, at);
}
