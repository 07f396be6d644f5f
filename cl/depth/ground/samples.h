// The lattice of samples to which the ground's plane is fitted, and how far they lie from a plane.
// They are read singly, or in blocks of eight as vectors. The last rows are nearest to the vehicle.
#pragma once

#include "depth/ground/settings.h"

// The samples are arrays that start at these offsets. A plane is value = plane . (x, y, 1): the
// inverse depth on a camera's ray (x, y), or a lidar's z at (x, y). A value of 0 is no measurement,
// and a sharpness (1 / tolerance) of 0 a sample that takes no part. The gradient is that of the
// value along y, or NaN where it is not known.
enum {
    kRayX = 0,
    kRayY = kMaxSamples,
    kValue = 2 * kMaxSamples,
    kSharpness = 3 * kMaxSamples,
    kGradient = 4 * kMaxSamples,
};

// An inlier is within this many standard deviations, plus the ground's unevenness.
constant float kInlierSigmas = 2.0f;

INLINE float inlier_tolerance(float value, struct GroundSettings settings) {
    return kInlierSigmas * settings.noise + settings.unevenness * value;
}

INLINE int sample_count(struct GroundSettings settings) {
    return settings.sample_side * settings.sample_side;
}

INLINE int block_count(struct GroundSettings settings) {
    return sample_count(settings) / 8;
}

INLINE void store_sample(float3 sample, float sharpness, float gradient, int i,
                         global float* samples) {
    samples[kRayX + i] = sample.x;
    samples[kRayY + i] = sample.y;
    samples[kValue + i] = sample.z;
    samples[kSharpness + i] = sharpness;
    samples[kGradient + i] = gradient;
}

// (x, y, value), and the sharpness.
INLINE float4 sample_at(global const float* samples, int side, int2 place) {
    const int i = place.y * side + place.x;
    return (float4)(samples[kRayX + i], samples[kRayY + i], samples[kValue + i],
                    samples[kSharpness + i]);
}

INLINE float8 block_of(global const float* values, int block) {
    return ((global const float8*)values)[block];
}

INLINE float8 residuals(global const float* samples, int block, float3 plane) {
    return block_of(samples + kValue, block) -
           (plane.x * block_of(samples + kRayX, block) +
            plane.y * block_of(samples + kRayY, block) + plane.z);
}

// The size of each residual in tolerances; infinite for a sample that takes no part.
INLINE float8 misfits(global const float* samples, int block, float8 residual) {
    const float8 sharpness = block_of(samples + kSharpness, block);
    return sharpness > 0.0f ? fabs(residual) * sharpness : INFINITY;
}

// A gradient's noise is about this many times a sample's.
constant float kGradientNoise = 30.0f;

// Whether the samples' own surface crosses the plane, as a wall does, instead of lying along it.
INLINE int8 crosses(global const float* samples, int block, float3 plane,
                    struct GroundSettings settings) {
    return fabs(block_of(samples + kGradient, block) - plane.y) >
           max(0.5f * plane.y, kGradientNoise * settings.noise);
}

constant float kBeneathMisfit = 4.0f;

// The samples that count against a plane by lying well beneath it. A camera may stand at an edge
// and see lower ground beyond, so only its nearest quarter counts.
INLINE int8 lies_beneath(global const float* samples, int block, float8 residual,
                         struct GroundSettings settings) {
    const bool counts =
        settings.is_lidar || settings.seeks_lowest || 4 * block >= 3 * block_count(settings);
    return counts ? residual * block_of(samples + kSharpness, block) < -kBeneathMisfit : (int8)0;
}

// An integer hash by multiplying and folding, which stands in for a seeded generator.
INLINE uint hash(uint value) {
    value = (value ^ (value >> 16)) * 0x9e3779b1u;
    value = (value ^ (value >> 15)) * 0x85ebca6bu;
    return value ^ (value >> 16);
}
