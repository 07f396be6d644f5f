// Eight points or normals at once, with the same bits as depth/maps/points.h gives for one.
#pragma once

#include "common/vectors.h"
#include "depth/maps/points.h"

typedef struct {
    float8 x, y, z;
} Vectors;

INLINE Vectors split_vectors(float8 first, float8 second, float8 third) {
    const Vectors vectors = {(float8)(first.s036, second.s147, third.s25),
                             (float8)(first.s147, second.s25, third.s036),
                             (float8)(first.s25, second.s036, third.s147)};
    return vectors;
}

INLINE Vectors vectors_of(const float* triples) {
    return split_vectors(vload8(0, triples), vload8(1, triples), vload8(2, triples));
}

// Those of lane_columns(x, 1, end).
INLINE Vectors load_vectors(global const float* row, int x, int end) {
    if (end - x >= 8) {
        global const int* words = (global const int*)row + 3 * (size_t)x;
        return split_vectors(as_float8(load_global_int8(words)),
                             as_float8(load_global_int8(words + 8)),
                             as_float8(load_global_int8(words + 16)));
    }
    float triples[24];
    for (int lane = 0; lane < 8; ++lane) {
        vstore3(vload3(x + min(lane, end - 1 - x), row), lane, triples);
    }
    return vectors_of(triples);
}

INLINE float8 length_bound(Vectors vectors) {
    return fabs(vectors.x) + fabs(vectors.y) + fabs(vectors.z);
}

INLINE float8 limited_or_zero(float8 values, float limit, int8 is_valid) {
    values = values < limit ? values : (float8)limit;
    values = values > -limit ? values : (float8)-limit;
    return as_float8(as_int8(values) & is_valid);
}

INLINE Vectors limited_vectors(Vectors vectors, float limit, int8 is_wanted) {
    const int8 is_valid = is_wanted & (length_bound(vectors) < INFINITY);
    const Vectors result = {limited_or_zero(vectors.x, limit, is_valid),
                            limited_or_zero(vectors.y, limit, is_valid),
                            limited_or_zero(vectors.z, limit, is_valid)};
    return result;
}

INLINE Vectors valid_points(Vectors points) {
    return limited_vectors(points, kPointLimit, points.z >= FLT_MIN);
}

INLINE Vectors valid_normals(Vectors normals) {
    return limited_vectors(normals, 1, (int8)-1);
}
