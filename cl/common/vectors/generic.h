// For code that both shapes share. The program defines LANES before it includes anything: a
// work-item then takes one element at a time, or eight in a vector. A condition is true wherever it
// is not 0, so conditions are combined with &, | and !, and counted with `& 1`.
#pragma once

#include "common/arithmetic.h"
#include "common/vectors/masks.h"
#include "common/vectors/memory.h"

#ifdef LANES

// WIDE(name) is the type or function `name` at the program's width.
#if LANES == 8
#define WIDE(name) name##8
#define LANE_NUMBERS LANE_NUMBERS8
#else
#define WIDE(name) name
#define LANE_NUMBERS 0
#endif

typedef WIDE(int) Ints;
typedef WIDE(uint) Uints;
typedef WIDE(float) Floats;

// A group shares out a list as `for (int i = group_lane(); i < count; i += kGroupLanes)`.
enum { kGroupLanes = GROUP_SIZE * LANES };

// The number of the work-item's first lane among all the lanes of its group.
INLINE int group_lane(void) {
    return local_index() * LANES;
}

INLINE Ints to_ints(Floats values) {
    return WIDE(convert_int)(values);
}

INLINE Floats to_floats(Ints values) {
    return WIDE(convert_float)(values);
}

INLINE Ints to_signed(Uints values) {
    return WIDE(as_int)(values);
}

INLINE Uints to_unsigned(Ints values) {
    return WIDE(as_uint)(values);
}

INLINE Ints float_bits(Floats values) {
    return WIDE(as_int)(values);
}

INLINE Floats bits_to_floats(Ints bits) {
    return WIDE(as_float)(bits);
}

INLINE Floats divide(Floats dividends, Floats divisors) {
    return WIDE(exact_divide)(dividends, divisors);
}

INLINE Floats square_root(Floats values) {
    return WIDE(exact_sqrt)(values);
}

INLINE Ints at_most(Ints values, int limit) {
    return values < limit ? values : (Ints)(limit);
}

#if LANES == 8

INLINE uint lane_bits(Ints condition) {
    return lane_bits8(condition);
}

INLINE int lane_of(Ints values, int lane) {
    return ((const int*)&values)[lane];
}

INLINE int first_lane(Ints values) {
    return values.s0;
}

INLINE float first_float_lane(Floats values) {
    return values.s0;
}

// POCL takes the lanes of popcount one by one.
INLINE Ints count_bits(Ints bits) {
    const uint8 twos = as_uint8(bits) - (as_uint8(bits) >> 1 & 0x55555555u);
    const uint8 fours = (twos & 0x33333333u) + (twos >> 2 & 0x33333333u);
    return as_int8(((fours + (fours >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

#else

INLINE uint lane_bits(Ints condition) {
    return condition != 0;
}

INLINE int lane_of(Ints values, int lane) {
    return values;
}

INLINE int first_lane(Ints values) {
    return values;
}

INLINE float first_float_lane(Floats values) {
    return values;
}

INLINE Ints count_bits(Ints bits) {
    return popcount(bits);
}

#endif

INLINE int count_lanes(Ints condition) {
    return popcount(lane_bits(condition));
}

#endif
