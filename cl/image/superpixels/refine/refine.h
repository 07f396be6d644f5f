// Boundary refinement, after ETPS (Yao, Boben, Fidler and Urtasun, 2015), as far as both shapes
// share it. A border pixel moves to a neighbouring superpixel if that lowers the cost of its
// features, position and border, and leaves its own in one piece. Pixels two apart cannot affect
// one another's move, so they move together: a half sweep takes every second row, and in each the
// even columns and then the odd ones.
#pragma once

#include "image/superpixels/bounds.h"
#include "image/superpixels/results.h"
#include "image/superpixels/sums.h"
#include "primitives/batch.h"

// A superpixel's mean is taken from at most this many rows and columns of its box.
enum { kSamplesPerSide = 24 };

typedef struct {
    int2 first;
    int2 step;
    int2 count;
} Samples;

INLINE Samples samples_in(int4 box) {
    const int2 extent = box.zw - box.xy;
    const int2 step = (extent - 1) / kSamplesPerSide + 1;
    const Samples samples = {box.xy + step / 2, step, extent / step};
    return samples;
}

// The positions in `sums` count samples.
INLINE Center center_of_samples(const Sums* sums, Samples samples, Weights weights) {
    Center center = mean_center(sums, (int2)0, weights);
    center.position =
        center.position * convert_float2(samples.step) + convert_float2(samples.first);
    return center;
}
