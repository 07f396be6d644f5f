// Chooses the weakest edge worth following from a sample of the picture's noise and range.
#pragma once

#include "image/edges/gradient.h"

#define SAMPLES_PER_SIDE 32
#define NOISE_BINS 128
#define LEVELS_PER_BIN 16

// The weakest contrast that is followed, in levels, is the largest of three.
// Steps that rounding to the picture's own precision leaves in a smooth ramp:
#define QUANTISATION_CONTRAST (PICTURE_BITS == 8 ? 32 : 4)
// A share of the picture's range, so that dim pictures are treated like bright ones, is the
// kernel's `range_per_contrast`.
// Three standard deviations of the gradient in noise with this median residual:
#define NOISE_CONTRAST(median) ((median)*3 / 8)
// Fine, dense line work looks like noise, so this much always counts.
#define SURE_CONTRAST (FULL_LEVEL / 8)

// A second difference both ways: blind to ramps and to upright edges, but not to noise.
INLINE int3 noise_residual(PICTURE(picture), int2 size, int2 at) {
    int3 sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        global const Channel* row = ROW(picture, clamp(at.y + dy, 0, size.y - 1));
        const int3 curvature = read_levels(row, max(at.x - 1, 0)) - 2 * read_levels(row, at.x) +
                               read_levels(row, min(at.x + 1, size.x - 1));
        sum += dy == 0 ? -2 * curvature : curvature;
    }
    return convert_int3(abs(sum));
}

// A sheared lattice, so that no two samples share a row or a column with a periodic pattern.
INLINE int2 sample_position(int sample, int2 size) {
    const int count = SAMPLES_PER_SIDE * SAMPLES_PER_SIDE;
    const int transposed = sample % SAMPLES_PER_SIDE * SAMPLES_PER_SIDE + sample / SAMPLES_PER_SIDE;
    return (int2)((long)transposed * size.x / count, (long)sample * size.y / count);
}

// Writes the least gradient of an edge pixel. One group.
GROUP_KERNEL void choose_threshold(PICTURE(picture), int width, int height, int range_per_contrast,
                                   global int* threshold) {
    local int histogram[NOISE_BINS];
    local int darkest;
    local int lightest;
    for (int bin = local_index(); bin < NOISE_BINS; bin += GROUP_SIZE) {
        histogram[bin] = 0;
    }
    if (local_index() == 0) {
        darkest = FULL_LEVEL;
        lightest = 0;
    }
    local_barrier();

    const int2 size = (int2)(width, height);
    const int samples = SAMPLES_PER_SIDE * SAMPLES_PER_SIDE;
    int3 low = FULL_LEVEL;
    int3 high = 0;
    for (int sample = local_index(); sample < samples; sample += GROUP_SIZE) {
        const int2 at = sample_position(sample, size);
        const int3 levels = read_levels(ROW(picture, at.y), at.x);
        low = min(low, levels);
        high = max(high, levels);
        const int3 residual = noise_residual(PASS_IMAGE(picture), size, at);
        const int3 bins = min(residual / LEVELS_PER_BIN, (int3)(NOISE_BINS - 1));
        atomic_inc(histogram + bins.x);
        atomic_inc(histogram + bins.y);
        atomic_inc(histogram + bins.z);
    }
    atomic_min(&darkest, min(low.x, min(low.y, low.z)));
    atomic_max(&lightest, max(high.x, max(high.y, high.z)));
    local_barrier();

    if (local_index() == 0) {
        int median = 0;
        for (int seen = histogram[0]; 2 * seen < 3 * samples; seen += histogram[median]) {
            ++median;
        }
        const int contrast = clamp(
            max(NOISE_CONTRAST(median * LEVELS_PER_BIN), (lightest - darkest) / range_per_contrast),
            QUANTISATION_CONTRAST, SURE_CONTRAST);
        *threshold = contrast * kFullGradient / FULL_LEVEL;
    }
}

// The steepness of a grey edge of that gradient.
INLINE int least_steepness(int gradient) {
    return 3 * gradient * gradient;
}
