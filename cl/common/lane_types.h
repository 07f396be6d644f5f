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
typedef struct {
    Ints x, y;
} IntPairs;

#define LANE_NUMBERS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define to_ints convert_int8
#define to_floats convert_float8
#define to_signed as_int8
#define to_unsigned as_uint8
#define float_bits as_int8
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

// POCL takes the lanes of popcount one by one.
INLINE Ints count_bits(Ints bits) {
    const uint8 twos = as_uint8(bits) - (as_uint8(bits) >> 1 & 0x55555555u);
    const uint8 fours = (twos & 0x33333333u) + (twos >> 2 & 0x33333333u);
    return as_int8(((fours + (fours >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

#else

typedef int Ints;
typedef float Floats;
typedef float2 Points;
typedef int2 IntPairs;

#define LANE_NUMBERS 0
#define to_ints convert_int
#define to_floats convert_float
#define to_signed as_int
#define to_unsigned as_uint
#define float_bits as_int
#define bits_to_floats as_float
#define divide exact_divide
#define square_root exact_sqrt
#define lane_bits(condition) (uint)((condition) != 0)
#define FIRST_LANE(values) (values)
#define EACH_LANE(function) function(0)
#define lane_of(values, lane) (values)
#define count_bits popcount

#endif

// Runs `first` over every LANES-th of `count` elements, which the group's work-items share.
#define FOR_LANES(first, count)                                                                    \
    for (int first = local_index() * LANES; first < (count); first += GROUP_SIZE * LANES)

INLINE int count_lanes(Ints condition) {
    return popcount(lane_bits(condition));
}

INLINE Ints lesser(Ints values, int limit) {
    return values < limit ? values : (Ints)(limit);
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

INLINE Floats dots(Points a, Points b) {
    return a.x * b.x + a.y * b.y;
}
