// The lattice of samples to which the ground is fitted, and how far they lie from a plane. They are
// read singly, or in blocks of eight as vectors.
#pragma once

#include "depth/ground/settings.h"

// The samples are four arrays, which start at these offsets. An inverse depth of 0 is no
// measurement, and a sharpness (1 / tolerance) of 0 a sample that takes no part.
enum {
    kRayX = 0,
    kRayY = kMaxSamples,
    kInverseDepth = 2 * kMaxSamples,
    kSharpness = 3 * kMaxSamples,
};

INLINE int sample_count(struct GroundSettings settings) {
    return settings.sample_side * settings.sample_side;
}

INLINE int block_count(struct GroundSettings settings) {
    return sample_count(settings) / 8;
}

// (x, y, w), and the sharpness.
INLINE float4 sample_at(global const float* samples, int side, int2 place) {
    const int i = place.y * side + place.x;
    return (float4)(samples[kRayX + i], samples[kRayY + i], samples[kInverseDepth + i],
                    samples[kSharpness + i]);
}

INLINE float8 block_of(global const float* values, int block) {
    return ((global const float8*)values)[block];
}

INLINE float8 residuals(global const float* samples, int block, float3 plane) {
    return block_of(samples + kInverseDepth, block) -
           (plane.x * block_of(samples + kRayX, block) +
            plane.y * block_of(samples + kRayY, block) + plane.z);
}

// The size of each residual in tolerances; infinite for a sample that takes no part.
INLINE float8 misfits(global const float* samples, int block, float8 residual) {
    const float8 sharpness = block_of(samples + kSharpness, block);
    return sharpness > 0.0f ? fabs(residual) * sharpness : INFINITY;
}
