// Chooses the weakest edge worth following, from a sample of the picture's noise and range. The
// work-items of one group share the samples and fill a histogram, and the first of them reads it.
#pragma once

#include "image/edges/gradient.h"

enum {
    kSamplesPerSide = 32,
    kSamples = kSamplesPerSide * kSamplesPerSide,
    kNoiseBins = 128,
    kLevelsPerBin = 16,
};

// The bounds of the weakest contrast that is followed, in levels.
enum {
    // Rounding to the picture's own precision leaves steps of this size in a smooth ramp.
    kQuantisationContrast = PICTURE_BITS == 8 ? 32 : 4,
    // Fine, dense line work resembles noise, so this much always counts.
    kSureContrast = kFullLevel / 8,
};

// Three standard deviations of the gradient in noise with this median residual.
INLINE int noise_contrast(int median_residual) {
    return median_residual * 3 / 8;
}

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
    const int transposed = sample % kSamplesPerSide * kSamplesPerSide + sample / kSamplesPerSide;
    return (int2)((long)transposed * size.x / kSamples, (long)sample * size.y / kSamples);
}

// Writes the least gradient of an edge pixel. It stands out from the noise, and is at least a share
// of the picture's range, so that dim pictures are treated like bright ones.
GROUP_KERNEL void choose_threshold(PICTURE(picture), int width, int height, int range_per_contrast,
                                   global int* threshold) {
    local int histogram[kNoiseBins];
    local int darkest;
    local int lightest;
    for (int bin = local_index(); bin < kNoiseBins; bin += GROUP_SIZE) {
        histogram[bin] = 0;
    }
    if (local_index() == 0) {
        darkest = kFullLevel;
        lightest = 0;
    }
    local_barrier();

    const int2 size = (int2)(width, height);
    int3 low = (int3)(kFullLevel);
    int3 high = 0;
    for (int sample = local_index(); sample < kSamples; sample += GROUP_SIZE) {
        const int2 at = sample_position(sample, size);
        const int3 levels = read_levels(ROW(picture, at.y), at.x);
        low = min(low, levels);
        high = max(high, levels);
        const int3 residual = noise_residual(PASS_IMAGE(picture), size, at);
        const int3 bins = min(residual / kLevelsPerBin, (int3)(kNoiseBins - 1));
        atomic_inc(histogram + bins.x);
        atomic_inc(histogram + bins.y);
        atomic_inc(histogram + bins.z);
    }
    atomic_min(&darkest, min(low.x, min(low.y, low.z)));
    atomic_max(&lightest, max(high.x, max(high.y, high.z)));
    local_barrier();

    if (local_index() == 0) {
        int median = 0;
        for (int seen = histogram[0]; 2 * seen < 3 * kSamples; seen += histogram[median]) {
            ++median;
        }
        const int contrast = clamp(
            max(noise_contrast(median * kLevelsPerBin), (lightest - darkest) / range_per_contrast),
            (int)kQuantisationContrast, (int)kSureContrast);
        *threshold = contrast * kFullGradient / kFullLevel;
    }
}

// The magnitude of a grey edge of that gradient.
INLINE int least_magnitude(int gradient) {
    return 3 * gradient * gradient;
}
