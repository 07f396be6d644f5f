// Eight elements of a row as one vector, without straying past the row's end.
#pragma once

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
        return vload8(0, row + x);
    }
    const int8 at = lane_columns(x, step, end);
    return (int8)GATHER_LANES(row, at);
}

// Eight consecutive columns, with 0 in the lanes before column 0 and from `end` on.
INLINE int8 load_lanes_or_zero(global const int* row, int x, int end) {
    if (x >= 0 && x <= end - 8) {
        return vload8(0, row + x);
    }
    int lanes[8];
    for (int lane = 0; lane < 8; ++lane) {
        const uint column = (uint)x + lane;
        lanes[lane] = column < (uint)end ? row[column] : 0;
    }
    return vload8(0, lanes);
}

// Stores the lanes whose column is before `end`.
INLINE void store_lanes(int8 values, global int* row, int x, int step, int end) {
    if (step == 1 && end - x >= 8) {
        vstore8(values, 0, row + x);
        return;
    }
    int lanes[8];
    vstore8(values, 0, lanes);
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        if (lane * step < end - x) {
            row[x + lane * step] = lanes[lane];
        }
    }
}

INLINE int sum_lanes(int8 values) {
    const int4 halves = values.lo + values.hi;
    return halves.x + halves.y + halves.z + halves.w;
}
