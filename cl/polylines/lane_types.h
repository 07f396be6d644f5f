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
#define WORD(lane) words[(uint)at.s##lane]
    return (Ints)(EACH_LANE(WORD));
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
#define WORDS(low, high) (int8)(a.low, b.low, c.low, d.low, a.high, b.high, c.high, d.high)
    return (FourWords){{WORDS(s0, s4), WORDS(s1, s5), WORDS(s2, s6), WORDS(s3, s7)}};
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
