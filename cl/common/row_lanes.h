// Eight elements of a row as one vector, without straying past the row's end.
#pragma once

#include "common/lanes.h"

DEFINE_UNALIGNED(global, int, 8)

#define LANES ((int8)(0, 1, 2, 3, 4, 5, 6, 7))

// The elements at eight indices, as the arguments of a vector literal.
#define GATHER_LANES(array, at)                                                                    \
    (array[at.s0], array[at.s1], array[at.s2], array[at.s3], array[at.s4], array[at.s5],           \
     array[at.s6], array[at.s7])

// Columns x, x + step, ...; lanes at or past `end` repeat column `end - 1`.
INLINE int8 lane_columns(int x, int step, int end) {
    return x + min(LANES * step, (int8)(end - 1 - x));
}

INLINE int8 load_lanes(global const int* row, int x, int step, int end) {
    if (step == 1 && end - x >= 8) {
        return load_global_int8(row + x);
    }
    if (step == 2 && end - x >= 16) {
        return (int8)(load_global_int8(row + x).even, load_global_int8(row + x + 8).even);
    }
    const int8 at = lane_columns(x, step, end);
    return (int8)GATHER_LANES(row, at);
}

// Stores the lanes whose column is before `end`.
INLINE void store_lanes(int8 values, global int* row, int x, int end) {
    if (end - x >= 8) {
        store_global_int8(values, row + x);
        return;
    }
    int lanes[8];
    vstore8(values, 0, lanes);
    for (int lane = 0; lane < end - x; ++lane) {
        row[x + lane] = lanes[lane];
    }
}

INLINE int sum_lanes(int8 values) {
    const int4 halves = values.lo + values.hi;
    return halves.x + halves.y + halves.z + halves.w;
}
