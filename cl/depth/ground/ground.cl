// The plane of the ground at the vehicle, by RANSAC on a lattice of samples. In inverse depth a
// plane is linear, w = plane . (x, y, 1) for the ray (x, y), and a camera's noise is even. The
// length of `plane` is then 1 / height, and it points down.
//
// score_planes takes a group for each hypothesis, a plane through three nearby samples, and scores
// it against all samples. fit_ground is one group, which refits the best to its inliers. Sums are
// of integers, so the group size does not change the result.

#include "depth/ground/verdict.h"

// A triple spans 1 / this of the lattice, so it tends to lie on one surface.
enum { kTripleReach = 6 };

INLINE int2 nearby_sample(int2 center, int side, uint random) {
    const int reach = side / kTripleReach;
    const uint2 step = (uint2)(random & 0xffff, random >> 16) % (uint)(2 * reach + 1);
    return clamp(center + convert_int2(step) - reach, (int2)0, (int2)(side - 1));
}

// The plane through triple number `number`, or zero.
INLINE float3 plane_of_triple(global const float* samples, int side, uint number) {
    const uint random = hash(3 * number + 1);
    // The greater of two random rows: the ground is likelier low in the picture.
    const int2 place = (int2)(random % side, max((random >> 8) % side, (random >> 16) % side));
    const float4 a = sample_at(samples, side, place);
    const float4 b = sample_at(samples, side, nearby_sample(place, side, hash(3 * number + 2)));
    const float4 c = sample_at(samples, side, nearby_sample(place, side, hash(3 * number + 3)));
    const float3 normal = exact_cross(b.xyz - a.xyz, c.xyz - a.xyz);
    if (a.w == 0 || b.w == 0 || c.w == 0 || fabs(normal.z) < 1e-9f) {
        return 0;
    }
    const float2 slopes = normal.xy * exact_divide(-1, normal.z);
    return (float3)(slopes, a.z - exact_dot2(slopes, a.xy));
}

// The score of a sample that lies exactly on the plane.
constant float kScoreSteps = 16.0f;
// The vehicle stands on its own lane, which reaches this many of the camera's heights to each side,
// and at most this x / z.
constant float kLaneHalfWidth = 0.75f;
constant float kLaneHalfAngle = 0.2f;
constant float kLaneWeight = 12.0f;

enum { kScore, kOnPlane, kUnderPlane, kScoreSums };

INLINE void add_score(global const float* samples, struct GroundSettings settings, float3 plane,
                      local int* sums) {
    const int quarter_shift = 31 - clz(block_count(settings) / 4);
    const bool has_lane = !settings.is_lidar && !settings.seeks_lowest;
    const float lane = has_lane ? kLaneHalfWidth * stance_of(plane).height : 0;
    int8 score = 0, on_plane = 0, under_plane = 0;
    for (int block = local_index(); block < block_count(settings); block += GROUP_SIZE) {
        if (lane_bits8(block_of(samples + kSharpness, block) > 0.0f) == 0) {
            continue;
        }
        const float8 residual = residuals(samples, block, plane);
        const float8 fit = 1.0f - misfits(samples, block, residual);
        const int8 fits = fit > 0.0f && !crosses(samples, block, plane, settings);
        const int8 in_lane = fabs(block_of(samples + kRayX, block)) <
                             min(lane * block_of(samples + kValue, block), kLaneHalfAngle);
        // Each quarter of the lattice counts twice the one behind it: it is driven on first.
        const float steps = kScoreSteps * (1 << (block >> quarter_shift));
        score += convert_int8((fits ? fit : 0.0f) * (in_lane ? kLaneWeight * steps : steps));
        on_plane -= fits;
        under_plane -= lies_beneath(samples, block, residual, settings);
    }
    add_lanes(sums + kScore, score);
    add_lanes(sums + kOnPlane, on_plane);
    add_lanes(sums + kUnderPlane, under_plane);
}

// What lies beneath a plane tells against it, as the floor does against a table.
INLINE int final_score(local const int* sums, struct GroundSettings settings) {
    const int against = sums[kUnderPlane] * (settings.seeks_lowest ? 64 : 2);
    return exact_divide(sums[kOnPlane], sums[kOnPlane] + against + 1) * sums[kScore];
}

// A hypothesis is the first plausible plane of this many triples.
enum { kTriples = 32 };

// One group for each hypothesis, which it writes as (plane, score).
GROUP_KERNEL void score_planes(global const float* samples, struct GroundSettings settings,
                               global float4* hypotheses) {
    local float4 planes[kTriples];
    local int chosen, sums[kScoreSums];
    if (local_index() == 0) {
        chosen = kTriples;
        sums[kScore] = sums[kOnPlane] = sums[kUnderPlane] = 0;
    }
    local_barrier();
    for (int i = local_index(); i < kTriples; i += GROUP_SIZE) {
        const float3 plane =
            plane_of_triple(samples, settings.sample_side, get_group_id(0) * kTriples + i);
        if (is_plausible(plane, settings)) {
            planes[i] = (float4)(plane, 0);
            atomic_min(&chosen, i);
            break;
        }
    }
    local_barrier();
    const float4 plane = chosen < kTriples ? planes[chosen] : (float4)(0);
    if (chosen < kTriples) {
        add_score(samples, settings, plane.xyz, sums);
    }
    local_barrier();
    if (local_index() == 0) {
        hypotheses[get_group_id(0)] = (float4)(plane.xyz, final_score(sums, settings));
    }
}

// The sums of a least-squares step, over the inliers' rays (x, y) and residuals r.
enum { kCount, kX, kY, kR, kXx, kXy, kYy, kXr, kYr, kMoments };

// Steps per unit of a ray and per tolerance, and the most of a residual. The sums then fit 32 bits.
constant float kFitSteps = 256.0f;
constant float kMaxFitResidual = 1000.0f;

INLINE float residual_step(float3 plane, struct GroundSettings settings) {
    return inlier_tolerance(max(plane.y, 0.0f), settings) * (1 / kFitSteps);
}

INLINE void add_moments(global const float* samples, struct GroundSettings settings, float3 plane,
                        float limit, local int* moments) {
    const float per_ray = settings.ray_scale * kFitSteps;
    const float per_residual = exact_divide(1, residual_step(plane, settings));
    int8 sums[kMoments] = {0};
    for (int block = local_index(); block < block_count(settings); block += GROUP_SIZE) {
        const float8 residual = residuals(samples, block, plane);
        const int8 inlier = misfits(samples, block, residual) < limit;
        const int8 x = convert_int8(block_of(samples + kRayX, block) * per_ray) & inlier;
        const int8 y = convert_int8(block_of(samples + kRayY, block) * per_ray) & inlier;
        const float8 steps = inlier ? residual * per_residual : 0.0f;
        const int8 r = convert_int8(clamp(steps, -kMaxFitResidual, kMaxFitResidual));
        sums[kCount] -= inlier;
        sums[kX] += x;
        sums[kY] += y;
        sums[kR] += r;
        sums[kXx] += x * x;
        sums[kXy] += x * y;
        sums[kYy] += y * y;
        sums[kXr] += x * r;
        sums[kYr] += y * r;
    }
#pragma unroll
    for (int i = 0; i < kMoments; ++i) {
        add_lanes(moments + i, sums[i]);
    }
}

INLINE float covariance(local const int* moments, int product, int a, int b) {
    return convert_float((long)moments[kCount] * moments[product] - (long)moments[a] * moments[b]);
}

// The plane after a least-squares step, or zero if its inliers lie along a line.
INLINE float3 refitted(float3 plane, struct GroundSettings settings, local const int* moments) {
    const float xx = covariance(moments, kXx, kX, kX);
    const float xy = covariance(moments, kXy, kX, kY);
    const float yy = covariance(moments, kYy, kY, kY);
    const float xr = covariance(moments, kXr, kX, kR);
    const float yr = covariance(moments, kYr, kY, kR);
    const float determinant = xx * yy - xy * xy;
    if (!(determinant > 1e-4f * xx * yy)) {
        return 0;
    }
    const float2 slopes =
        (float2)(xr * yy - yr * xy, yr * xx - xr * xy) * exact_divide(1, determinant);
    const float offset = exact_divide(moments[kR] - slopes.x * moments[kX] - slopes.y * moments[kY],
                                      moments[kCount]);
    return plane + (float3)(slopes * (settings.ray_scale * kFitSteps), offset) *
                       residual_step(plane, settings);
}

// The first refits use the full tolerance, and the rest a share of it, to shed pavements.
enum { kRefits = 5, kWideRefits = 2 };
constant float kNarrowShare = 0.7f;

enum { kMaxHypotheses = kMaxSamples / kSamplesPerHypothesis };

// One group.
GROUP_KERNEL void fit_ground(global const float* samples, global const float4* hypotheses,
                             struct GroundSettings settings, global Ground* ground) {
    local int best, moments[kRefits * kMoments], tallies[kTallies];
    for (int i = local_index(); i < kRefits * kMoments; i += GROUP_SIZE) {
        moments[i] = 0;
    }
    for (int i = local_index(); i < kTallies; i += GROUP_SIZE) {
        tallies[i] = 0;
    }
    if (local_index() == 0) {
        best = 0;
    }
    local_barrier();
    for (int i = local_index(); i < sample_count(settings) / kSamplesPerHypothesis;
         i += GROUP_SIZE) {
        atomic_max(&best, (int)hypotheses[i].w * kMaxHypotheses + i);
    }
    local_barrier();
    float3 plane = hypotheses[best % kMaxHypotheses].xyz;
#pragma unroll 1
    for (int round = 0; round < kRefits; ++round) {
        add_moments(samples, settings, plane, round < kWideRefits ? 1 : kNarrowShare,
                    moments + round * kMoments);
        local_barrier();
        plane = refitted(plane, settings, moments + round * kMoments);
    }
    add_tallies(samples, settings, plane, tallies);
    local_barrier();
    if (local_index() == 0) {
        *ground = describe_ground(plane, settings, tallies);
    }
}
