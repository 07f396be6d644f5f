// The ground plane, by RANSAC on a lattice of samples of the depth map. In inverse depth a plane is
// linear, w = plane . (x, y, 1) for the ray (x, y), and a sensor's noise is even. The length of
// `plane` is 1 / height, and it points down.
//
// sample_depth takes a work-item for each sample. score_planes takes a group for each hypothesis, a
// plane through three nearby samples, and scores it against all samples. fit_ground is one group,
// which refits the best to its inliers. Sums are of integers, so the group size does not change the
// result.

#include "common/vectors.h"
#include "depth/ground/results.h"
#include "depth/ground/samples.h"
#include "depth/ground/stance.h"
#include "depth/maps/depth.h"

// An inlier is within this many standard deviations, plus this share of the camera's height.
constant float kInlierSigmas = 2.0f;
constant float kUnevenness = 0.01f;

INLINE float inlier_tolerance(float w, struct GroundSettings settings) {
    return kInlierSigmas * settings.noise + kUnevenness * w;
}

kernel void sample_depth(IMAGE(const uchar, depth), global const float2* rays,
                         struct DepthFormat format, struct GroundSettings settings,
                         global float* samples) {
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const uint i = item_index();
    if (i >= (uint)sample_count(settings)) {
        return;
    }
    const uint side = settings.sample_side;
    float2 ray = 0;
    float w = 0;
    if (map.format.width > 0 && map.format.height > 0) {
        const int x = (2 * (i % side) + 1) * (ulong)map.format.width / (2 * side);
        const int y = (2 * (i / side) + 1) * (ulong)map.format.height / (2 * side);
        w = inverse_depth_at(map, x, y);
        ray = w > 0 ? ray_at(map, x, y) : ray;
    }
    samples[kRayX + i] = ray.x;
    samples[kRayY + i] = ray.y;
    samples[kInverseDepth + i] = w;
    samples[kSharpness + i] =
        w > settings.least_inverse_depth ? exact_divide(1, inlier_tolerance(w, settings)) : 0;
}

// An integer hash by multiplying and folding, which stands in for a seeded generator.
INLINE uint hash(uint value) {
    value = (value ^ (value >> 16)) * 0x9e3779b1u;
    value = (value ^ (value >> 15)) * 0x85ebca6bu;
    return value ^ (value >> 16);
}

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

INLINE void add_lanes(local int* sum, int8 lanes) {
    atomic_add(sum, sum_lanes(lanes));
}

// The score of a sample that lies exactly on the plane.
constant float kScoreSteps = 16.0f;

INLINE void add_score(global const float* samples, struct GroundSettings settings, float3 plane,
                      local int* score) {
    const int quarter_shift = 31 - clz(block_count(settings) / 4);
    int8 sum = 0;
    for (int block = local_index(); block < block_count(settings); block += GROUP_SIZE) {
        const float8 fit = 1.0f - misfits(samples, block, residuals(samples, block, plane));
        // The lowest quarter of the picture counts four times the highest: it is driven on first.
        const float steps = kScoreSteps * (1 + (block >> quarter_shift));
        sum += convert_int8((fit > 0.0f ? fit : 0.0f) * steps);
    }
    add_lanes(score, sum);
}

// A hypothesis is the first plausible plane of this many triples.
enum { kTriples = 32 };

// One group for each hypothesis, which it writes as (plane, score).
GROUP_KERNEL void score_planes(global const float* samples, struct GroundSettings settings,
                               global float4* hypotheses) {
    local float4 planes[kTriples];
    local int chosen, score;
    if (local_index() == 0) {
        chosen = kTriples;
        score = 0;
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
    if (chosen < kTriples && local_index() < block_count(settings)) {
        add_score(samples, settings, plane.xyz, &score);
    }
    local_barrier();
    if (local_index() == 0) {
        hypotheses[get_group_id(0)] = (float4)(plane.xyz, score);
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
    if (local_index() >= block_count(settings)) {
        return;
    }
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

// The counts of samples by which the final plane is judged.
enum { kMeasured, kAbsurd, kInRange, kInliers, kNearMisses, kTallies };

INLINE void add_tallies(global const float* samples, struct GroundSettings settings, float3 plane,
                        local int* tallies) {
    if (local_index() >= block_count(settings)) {
        return;
    }
    int8 sums[kTallies] = {0};
    for (int block = local_index(); block < block_count(settings); block += GROUP_SIZE) {
        const float8 w = block_of(samples + kInverseDepth, block);
        const float8 misfit = misfits(samples, block, residuals(samples, block, plane));
        sums[kMeasured] -= w > 0.0f;
        sums[kAbsurd] -= w > 0.0f && (w < settings.absurd_below || w > settings.absurd_above);
        sums[kInRange] -= w > settings.least_inverse_depth;
        sums[kInliers] -= misfit < 1.0f;
        sums[kNearMisses] -= misfit >= 1.0f && misfit < 3.0f;
    }
#pragma unroll
    for (int i = 0; i < kTallies; ++i) {
        add_lanes(tallies + i, sums[i]);
    }
}

enum { kMinInliers = 24, kMinInlierPercent = 3 };

// A plane that merely cuts through walls or clutter has twice as many near misses as inliers.
INLINE bool is_surface(local const int* tallies) {
    return tallies[kInliers] >= kMinInliers &&
           100 * tallies[kInliers] >= kMinInlierPercent * tallies[kInRange] &&
           4 * tallies[kInliers] > 3 * tallies[kNearMisses];
}

// The depth is absurd, as in the wrong unit, if more of its measurements than this are.
enum { kAbsurdPercent = 80 };

// What the caller gave of the stance takes the place of what was measured.
INLINE Ground describe_ground(float3 plane, struct GroundSettings settings,
                              local const int* tallies) {
    Ground ground = {0};
    if (100 * tallies[kAbsurd] > kAbsurdPercent * tallies[kMeasured]) {
        ground.status = kAbsurdDepth;
        return ground;
    }
    Stance used = {settings.height, (float2)(settings.pitch_sine, settings.pitch_cosine),
                   (float2)(settings.roll_sine, settings.roll_cosine)};
    if (is_plausible(plane, settings) && is_surface(tallies)) {
        const Stance measured = stance_of(plane);
        used.height = used.height != 0 ? used.height : measured.height;
        used.pitch = used.pitch.y != 0 ? used.pitch : measured.pitch;
        used.roll = used.roll.y != 0 ? used.roll : measured.roll;
        ground.status = agree(used, measured) ? kFound : kContradicted;
        ground.measured = in_degrees(measured);
        ground.support = exact_divide(tallies[kInliers], tallies[kInRange]);
    } else if (tallies[kMeasured] > 0 && used.height != 0 && used.pitch.y * used.roll.y != 0) {
        ground.status = kAssumed;
    } else {
        ground.status = tallies[kMeasured] > 0 ? kNotFound : kNoDepth;
        return ground;
    }
    ground.camera = in_degrees(used);
    vstore3((float3)(-used.roll * used.pitch.x, used.pitch.y), 0, ground.forward);
    vstore3((float3)(-used.roll.y, used.roll.x, 0), 0, ground.left);
    vstore3(-(float3)(used.roll * used.pitch.y, used.pitch.x), 0, ground.up);
    return ground;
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
