// Moves between vectors and memory: at any element of an array, from scattered places, and at the
// end of a row.
#pragma once

#include "common/target.h"
#include "common/vectors/masks.h"

INLINE void prefetch_for_reading(global const void* address) {
#if TARGET_AVX2
    __builtin_prefetch((const void*)(size_t)address, 0);
#else
    prefetch((global const uchar*)address, 1);
#endif
}

INLINE void prefetch_for_writing(global const void* address) {
#if TARGET_AVX2
    __builtin_prefetch((const void*)(size_t)address, 1);
#else
    prefetch((global const uchar*)address, 1);
#endif
}

// DEFINE_MOVES(global, int, 8) defines load_global_int8(from) and store_global_int8(value, to),
// which need only an element's alignment. POCL 3.1 turns vloadN and vstoreN into one move for each
// element, and often fails to put them together again.
#if TARGET_AVX2

#define DEFINE_MOVES(space, type, lanes)                                                           \
    typedef type##lanes __attribute__((aligned(sizeof(type)))) Unaligned_##space##_##type##lanes;  \
    INLINE type##lanes load_##space##_##type##lanes(space const type* from) {                      \
        return *(space const Unaligned_##space##_##type##lanes*)from;                              \
    }                                                                                              \
    INLINE void store_##space##_##type##lanes(type##lanes value, space type* to) {                 \
        *(space Unaligned_##space##_##type##lanes*)to = value;                                     \
    }

#else

#define DEFINE_MOVES(space, type, lanes)                                                           \
    INLINE type##lanes load_##space##_##type##lanes(space const type* from) {                      \
        return vload##lanes(0, from);                                                              \
    }                                                                                              \
    INLINE void store_##space##_##type##lanes(type##lanes value, space type* to) {                 \
        vstore##lanes(value, 0, to);                                                               \
    }

#endif

DEFINE_MOVES(global, uchar, 8)
DEFINE_MOVES(global, uchar, 16)
DEFINE_MOVES(global, ushort, 16)
DEFINE_MOVES(global, int, 4)
DEFINE_MOVES(global, int, 8)
DEFINE_MOVES(global, uint, 8)
DEFINE_MOVES(local, int, 8)
DEFINE_MOVES(local, float, 8)
DEFINE_MOVES(private, ushort, 8)
DEFINE_MOVES(private, ushort, 16)
DEFINE_MOVES(private, int, 8)
DEFINE_MOVES(private, float, 8)

// Defines `vector name(space const element* array, int8 at)`: the elements at eight indices.
#define DEFINE_GATHER(name, vector, space, element)                                                \
    INLINE vector name(space const element* array, int8 at) {                                      \
        return (vector)(array[at.s0], array[at.s1], array[at.s2], array[at.s3], array[at.s4],      \
                        array[at.s5], array[at.s6], array[at.s7]);                                 \
    }

DEFINE_GATHER(gather8_int, int8, global, int)
DEFINE_GATHER(gather8_local_int, int8, local, int)
DEFINE_GATHER(gather8_local_ushort, int8, local, ushort)
DEFINE_GATHER(gather8_uchar, int8, global, uchar)
DEFINE_GATHER(gather8_float2, float16, global, float2)

// Columns x, x + step, ...; lanes at or past `end` repeat column `end - 1`.
INLINE int8 lane_columns(int x, int step, int end) {
    return x + min(LANE_NUMBERS8 * step, (int8)(end - 1 - x));
}

// The elements at those columns.
INLINE int8 load_lanes(global const int* row, int x, int step, int end) {
    if (step == 1 && end - x >= 8) {
        return load_global_int8(row + x);
    }
    if (step == 2 && end - x >= 16) {
        return (int8)(load_global_int8(row + x).even, load_global_int8(row + x + 8).even);
    }
    return gather8_int(row, lane_columns(x, step, end));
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
