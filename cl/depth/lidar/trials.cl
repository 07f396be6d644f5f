// What the plane's kernels take from a sweep: the lowest point of each patch of a polar grid around
// the sensor. find_lowest takes a group for each share of some points spread over the sweep, and
// sample_sweep a group for each sector.

#define LANES 1

#include "cloud/octree/points.h"
#include "depth/ground/samples.h"
#include "depth/lidar/beams.h"

// A patch keeps two words. The first is the greatest key, which holds a point's depth below the
// sensor and its trial. The second is the greatest of kDepthLimit minus that depth.
enum { kDepthLimit = 1 << 17 };
constant float kDepthSteps = 1024.0f;
constant float kGreatestDepthBelow = 127.0f;

// The most that the heights in a patch of ground differ: metres, and metres for each of range.
constant float kLevelSpan = 0.1f;
constant float kLevelSpanGrowth = 0.05f;

// The stride alone could keep to a few of the beams.
INLINE uint point_of_trial(uint trial, uint stride) {
    return trial * stride + hash(trial) % stride;
}

// Samples reach to 1 / ray_scale from the sensor.
INLINE void try_point(float3 point, uint trial, float min_range, struct GroundSettings settings,
                      global int* lowest) {
    const float range = exact_sqrt(exact_dot2(point.xy, point.xy));
    if (!(range > min_range && range < INFINITY && fabs(point.z) < INFINITY)) {
        return;
    }
    // Far and high points are no samples, but show that the sweep holds measurements.
    const bool is_sample = range * settings.ray_scale < 1 && point.z < 0;
    const int ring = exact_sqrt(min(range * settings.ray_scale, 1.0f)) * kMaxSampleSide;
    const int sector = bearing_in_turns(point.x, point.y) * kMaxSampleSide;
    const int depth = is_sample ? min(-point.z, kGreatestDepthBelow) * kDepthSteps + 2 : 1;
    const int index = min(ring, kMaxSampleSide - 1) * kMaxSampleSide + sector % kMaxSampleSide;
    keep_greatest(lowest + 2 * index, depth << kTrialBits | trial);
    keep_greatest(lowest + 2 * index + 1, is_sample ? kDepthLimit - depth : 0);
}

GROUP_KERNEL void find_lowest(IMAGE(const float, pixels), BUFFER(const int, selection),
                              PointLayout layout, uint stride, float min_range,
                              struct GroundSettings settings, BUFFER(int, lowest)) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint first = get_group_id(0) * kTrialsPerGroup;
    for (uint trial = first + local_index(); trial < first + kTrialsPerGroup; trial += GROUP_SIZE) {
        const uint number = point_of_trial(trial, stride);
        if (number < layout.count) {
            try_point(load_point(points, number), trial, min_range, settings, ELEMENTS(lowest));
        }
    }
}

// Whether something stands over the patch's lowest point, which may then be anywhere on a wall.
INLINE bool is_upright(int2 patch, float3 lowest) {
    const float span = ((patch.x >> kTrialBits) - (kDepthLimit - patch.y)) * (1 / kDepthSteps);
    return span > kLevelSpan + kLevelSpanGrowth * exact_sqrt(exact_dot2(lowest.xy, lowest.xy));
}

constant float kSteepest = 0.5f;

INLINE bool lie_flat(float3 a, float3 b, struct GroundSettings settings) {
    const float run = exact_sqrt(exact_dot2(a.xy - b.xy, a.xy - b.xy));
    return fabs(a.z - b.z) < kSteepest * run + settings.noise;
}

// `other` is the key of a patch next to it in its sector.
INLINE void sample_patch(PointSource points, uint stride, int2 patch, int other, int i,
                         struct GroundSettings settings, global float* samples) {
    const uint trials = (1 << kTrialBits) - 1;
    float3 sample = (float3)(0, 0, patch.x != 0 ? -1 : 0);
    float sharpness = 0;
    if (patch.x >> kTrialBits > 1 && other >> kTrialBits > 1) {
        sample = load_point(points, point_of_trial(patch.x & trials, stride));
        const float3 beside = load_point(points, point_of_trial(other & trials, stride));
        const bool is_level = lie_flat(sample, beside, settings) && !is_upright(patch, sample);
        sharpness = is_level ? exact_divide(1, inlier_tolerance(0, settings)) : 0;
    }
    store_sample(sample, sharpness, NAN, i, samples);
}

// One group for each sector. Its patches that hold points fill its column of the lattice from the
// last row on, the nearest first.
GROUP_KERNEL void sample_sweep(IMAGE(const float, pixels), BUFFER(const int, selection),
                               PointLayout layout, uint stride, BUFFER(const int2, lowest),
                               struct GroundSettings settings, global float* samples) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    local int2 patches[kMaxSampleSide], held[kMaxSampleSide];
    const int sector = get_group_id(0);
    for (int ring = local_index(); ring < kMaxSampleSide; ring += GROUP_SIZE) {
        patches[ring] = ELEMENTS(lowest)[ring * kMaxSampleSide + sector];
        held[ring] = 0;
    }
    local_barrier();
    if (local_index() == 0) {
        int count = 0;
        for (int ring = 0; ring < kMaxSampleSide; ++ring) {
            held[count] = patches[ring];
            count += patches[ring].x != 0;
        }
    }
    local_barrier();
    for (int rank = local_index(); rank < kMaxSampleSide; rank += GROUP_SIZE) {
        sample_patch(points, stride, held[rank], held[rank > 0 ? rank - 1 : 1].x,
                     (kMaxSampleSide - 1 - rank) * kMaxSampleSide + sector, settings, samples);
    }
}
