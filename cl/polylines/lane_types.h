// Types for code that both shapes share. The program defines LANES: a work-item then takes one
// element at a time, or eight in a vector. A condition is true wherever it is not 0, so conditions
// are combined with &, | and !, and counted with `& 1`.
#pragma once

#include "common/arithmetic.h"
#include "common/lanes.h"

#if LANES == 8

typedef int8 Ints;
typedef float8 Floats;
typedef struct {
    Floats x, y;
} Points;

#define LANE_NUMBERS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define to_ints convert_int8
#define to_floats convert_float8
#define bits_to_floats as_float8
#define divide exact_divide8
#define square_root exact_sqrt8
#define lane_bits lane_bits8
#define FIRST_LANE(values) (values).s0
#define EACH_LANE(function)                                                                        \
    function(0), function(1), function(2), function(3), function(4), function(5), function(6),     \
        function(7)

INLINE int lane_of(Ints values, int lane) {
    return ((const int*)&values)[lane];
}

INLINE Ints gather(global const int* words, Ints at) {
#if X86_LANES
    return __builtin_ia32_gatherd_d256((Ints)(0), (const int*)(size_t)words, at, (Ints)(-1), 4);
#else
#define WORD(lane) words[at.s##lane]
    return (Ints)(EACH_LANE(WORD));
#endif
}

// The popcount of numbers below 2^16. POCL takes the lanes of the built-in one by one.
INLINE Ints count_short_bits(Ints bits) {
    const Ints twos = bits - (bits >> 1 & 0x5555);
    const Ints fours = (twos & 0x3333) + (twos >> 2 & 0x3333);
    const Ints eights = (fours + (fours >> 4)) & 0x0f0f;
    return (eights + (eights >> 8)) & 31;
}

#else

typedef int Ints;
typedef float Floats;
typedef float2 Points;

#define LANE_NUMBERS 0
#define to_ints convert_int
#define to_floats convert_float
#define bits_to_floats as_float
#define divide exact_divide
#define square_root exact_sqrt
#define count_short_bits popcount
#define lane_bits(condition) (uint)((condition) != 0)
#define FIRST_LANE(values) (values)
#define EACH_LANE(function) function(0)

INLINE int lane_of(Ints values, int lane) {
    return values;
}

INLINE Ints gather(global const int* words, Ints at) {
    return words[at];
}

#endif

// Runs `first` over every LANES-th of `count` elements, which the group's work-items share.
#define FOR_LANES(first, count)                                                                    \
    for (int first = local_index() * LANES; first < (count); first += GROUP_SIZE * LANES)

typedef struct {
    Ints words[4];
} FourWords;

DEFINE_UNALIGNED(global, int, 4)

// The four words from each of `at` on, for the price of one gather.
INLINE FourWords gather_four(global const int* words, Ints at) {
#if LANES == 8
#define PAIR(low, high)                                                                            \
    (int8)(load_global_int4(words + (uint)at.low), load_global_int4(words + (uint)at.high))
    const int8 a = PAIR(s0, s4), b = PAIR(s1, s5), c = PAIR(s2, s6), d = PAIR(s3, s7);
#define MIX(one, other, order) ((int16)(one, other)).order
    const int8 ab_low = MIX(a, b, s08194c5d), ab_high = MIX(a, b, s2a3b6e7f);
    const int8 cd_low = MIX(c, d, s08194c5d), cd_high = MIX(c, d, s2a3b6e7f);
    return (FourWords){{MIX(ab_low, cd_low, s018945cd), MIX(ab_low, cd_low, s23ab67ef),
                        MIX(ab_high, cd_high, s018945cd), MIX(ab_high, cd_high, s23ab67ef)}};
#else
    const int4 four = vload4(0, words + at);
    return (FourWords){{four.x, four.y, four.z, four.w}};
#endif
}

INLINE int count_lanes(Ints condition) {
    return popcount(lane_bits(condition));
}

INLINE Points spread(float2 point) {
    return (Points){(Floats)(point.x), (Floats)(point.y)};
}

INLINE Points advance(Points points, Floats distance, Points direction) {
    return (Points){points.x + distance * direction.x, points.y + distance * direction.y};
}

// As right_of and cross2 in plane.h.
INLINE Points rights_of(Points direction) {
    return (Points){-direction.y, direction.x};
}

INLINE Floats crosses(Points a, Points b) {
    return a.x * b.y - a.y * b.x;
}
