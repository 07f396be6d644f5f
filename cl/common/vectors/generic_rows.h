// Moves of consecutive elements at the width of generic.h.
#pragma once

#include "common/vectors/generic.h"
#include "common/vectors/memory.h"

#ifdef LANES
#if LANES == 8

INLINE Floats load_local_floats(local const float* from) {
    return load_local_float8(from);
}

INLINE void store_local_floats(Floats values, local float* to) {
    store_local_float8(values, to);
}

INLINE Floats load_private_floats(const float* from) {
    return vload8(0, from);
}

INLINE void store_private_ints(Ints values, int* to) {
    vstore8(values, 0, to);
}

// Elements of a row from `x` on. Lanes at or past `end` repeat the last.
INLINE Ints load_ints(global const int* row, int x, int end) {
    return load_lanes(row, x, 1, end);
}

// Leaves out the lanes at or past `end`.
INLINE void store_floats(Floats values, global float* row, int x, int end) {
    store_lanes(as_int8(values), (global int*)row, x, end);
}

#else

INLINE Floats load_local_floats(local const float* from) {
    return *from;
}

INLINE void store_local_floats(Floats values, local float* to) {
    *to = values;
}

INLINE Floats load_private_floats(const float* from) {
    return *from;
}

INLINE void store_private_ints(Ints values, int* to) {
    *to = values;
}

INLINE Ints load_ints(global const int* row, int x, int end) {
    return row[x];
}

INLINE void store_floats(Floats values, global float* row, int x, int end) {
    row[x] = values;
}

#endif

INLINE Floats load_floats(global const float* row, int x, int end) {
    return bits_to_floats(load_ints((global const int*)row, x, end));
}

#endif
