// The ground plane. In inverse depth a plane is linear, w = plane . (x, y, 1) for the ray (x, y),
// and a sensor's noise is even. The length of `plane` is 1 / height, and it points down.
//
// Planes through triples of nearby samples are scored against all samples, and the best is refitted
// to its inliers. Sums are of integers, so the group size does not change the result.

#include "common/row_lanes.h"
#include "depth/freespace/results.h"
#include "depth/maps/depth.h"

// The samples are four arrays. An inverse depth of 0 is no measurement, and a sharpness
// (1 / tolerance) of 0 a sample that takes no part.
#define RAY_X(samples) (samples)
#define RAY_Y(samples) ((samples) + kMaxSamples)
#define INVERSE_DEPTH(samples) ((samples) + 2 * kMaxSamples)
#define SHARPNESS(samples) ((samples) + 3 * kMaxSamples)
#define SAMPLES(settings) ((settings).sample_side * (settings).sample_side)
#define BLOCKS(settings) (SAMPLES(settings) / kLanes)

// An inlier is within this many standard deviations, plus this share of the camera's height.
#define INLIER_SIGMAS 2.0f
#define UNEVENNESS 0.01f

#define MAX_HYPOTHESES (kMaxSamples / kSamplesPerHypothesis)

#define TRIES 32       // triples per hypothesis, of which the first plausible one is kept
#define TRIPLE_REACH 6 // a triple spans 1 / this of the lattice, so it tends to lie on one surface
#define SCORE_STEPS 16.0f // for a sample exactly on the plane
#define WIDE_ROUNDS 2     // refits with the full tolerance
#define ROUNDS 5          // in all
#define NARROW_SHARE 0.7f // of the tolerance in the later refits, to shed pavements
#define FIT_STEPS 256.0f  // per unit of a ray and per tolerance: the sums then fit 32 bits
#define MAX_FIT_RESIDUAL 1000.0f
#define MIN_INLIERS 24
#define MIN_INLIER_PERCENT 3
#define ABSURD_PERCENT 80
#define AGREEING_COSINE 0.99985f // 1 degree
#define AGREEING_HEIGHT 0.1f

kernel void sample_depth(DEPTH_SOURCE(map), struct GroundSettings settings, global float* samples) {
    const uint i = item_index();
    if (i >= SAMPLES(settings)) {
        return;
    }
    const uint side = settings.sample_side;
    float2 ray = 0;
    float w = 0;
    if (map_format.width > 0 && map_format.height > 0) {
        const int x = (2 * (i % side) + 1) * (ulong)map_format.width / (2 * side);
        const int y = (2 * (i / side) + 1) * (ulong)map_format.height / (2 * side);
        w = inverse_depth_at(DEPTH_ARGS(map), x, y);
        ray = w > 0 ? ray_at(DEPTH_ARGS(map), x, y) : ray;
    }
    RAY_X(samples)[i] = ray.x;
    RAY_Y(samples)[i] = ray.y;
    INVERSE_DEPTH(samples)[i] = w;
    SHARPNESS(samples)
    [i] = w > settings.least_inverse_depth
              ? exact_divide(1, INLIER_SIGMAS * settings.noise + UNEVENNESS * w)
              : 0;
}

typedef struct {
    float height;
    float2 pitch, roll; // sine and cosine
} Stance;

INLINE Stance stance_of(float3 plane) {
    const float height = exact_divide(1, exact_sqrt(exact_dot3(plane, plane)));
    const float level = exact_sqrt(exact_dot2(plane.xy, plane.xy));
    const Stance stance = {height, (float2)(plane.z, level) * height,
                           plane.xy * exact_divide(1, level)};
    return stance;
}

INLINE bool is_plausible(float3 plane, struct GroundSettings settings) {
    if (!(plane.y > 1e-6f && exact_dot3(plane, plane) < 1e12f)) {
        return false;
    }
    const Stance stance = stance_of(plane);
    return stance.height >= settings.min_height && stance.height <= settings.max_height &&
           stance.pitch.x >= settings.min_pitch_sine && stance.pitch.x <= settings.max_pitch_sine &&
           stance.roll.x >= settings.min_roll_sine && stance.roll.x <= settings.max_roll_sine;
}

// An integer hash by multiplying and folding, which stands in for a seeded generator.
INLINE uint scrambled(uint value) {
    value = (value ^ (value >> 16)) * 0x9e3779b1u;
    value = (value ^ (value >> 15)) * 0x85ebca6bu;
    return value ^ (value >> 16);
}

INLINE int2 nearby_sample(int2 center, int side, uint random) {
    const int reach = side / TRIPLE_REACH;
    const uint2 step = (uint2)(random & 0xffff, random >> 16) % (uint)(2 * reach + 1);
    return clamp(center + convert_int2(step) - reach, (int2)0, (int2)(side - 1));
}

// (x, y, w), and the sharpness.
INLINE float4 sample_at(global const float* samples, int side, int2 place) {
    const int i = place.y * side + place.x;
    return (float4)(RAY_X(samples)[i], RAY_Y(samples)[i], INVERSE_DEPTH(samples)[i],
                    SHARPNESS(samples)[i]);
}

// The plane through triple number `number`, or zero.
INLINE float3 plane_of_triple(global const float* samples, int side, uint number) {
    const uint random = scrambled(3 * number + 1);
    // The greater of two random rows: the ground is likelier low in the picture.
    const int2 place = (int2)(random % side, max((random >> 8) % side, (random >> 16) % side));
    const float4 a = sample_at(samples, side, place);
    const float4 b =
        sample_at(samples, side, nearby_sample(place, side, scrambled(3 * number + 2)));
    const float4 c =
        sample_at(samples, side, nearby_sample(place, side, scrambled(3 * number + 3)));
    const float3 normal = exact_cross(b.xyz - a.xyz, c.xyz - a.xyz);
    if (a.w == 0 || b.w == 0 || c.w == 0 || fabs(normal.z) < 1e-9f) {
        return 0;
    }
    const float2 slopes = normal.xy * exact_divide(-1, normal.z);
    return (float3)(slopes, a.z - exact_dot2(slopes, a.xy));
}

INLINE float8 block_of(global const float* values, int block) {
    return ((global const float8*)values)[block];
}

INLINE float8 residuals(global const float* samples, int block, float3 plane) {
    return block_of(INVERSE_DEPTH(samples), block) -
           (plane.x * block_of(RAY_X(samples), block) + plane.y * block_of(RAY_Y(samples), block) +
            plane.z);
}

// The size of each residual in tolerances; infinite for a sample that takes no part.
INLINE float8 misfits(global const float* samples, int block, float8 residual) {
    const float8 sharpness = block_of(SHARPNESS(samples), block);
    return sharpness > 0.0f ? fabs(residual) * sharpness : INFINITY;
}

INLINE void add_lanes(local int* sum, int8 lanes) {
    atomic_add(sum, sum_lanes(lanes));
}

INLINE void add_score(global const float* samples, struct GroundSettings settings, float3 plane,
                      local int* score) {
    const int quarter_shift = 31 - clz(BLOCKS(settings) / 4);
    int8 sum = 0;
    for (int block = local_index(); block < BLOCKS(settings); block += GROUP_SIZE) {
        const float8 fit = 1.0f - misfits(samples, block, residuals(samples, block, plane));
        // The lowest quarter of the picture counts four times the highest: it is driven on first.
        const float steps = SCORE_STEPS * (1 + (block >> quarter_shift));
        sum += convert_int8((fit > 0.0f ? fit : 0.0f) * steps);
    }
    add_lanes(score, sum);
}

// One group for each hypothesis, which it writes as (plane, score).
GROUP_KERNEL void score_planes(global const float* samples, struct GroundSettings settings,
                               global float4* hypotheses) {
    local float4 planes[TRIES];
    local int chosen, score;
    if (local_index() == 0) {
        chosen = TRIES;
        score = 0;
    }
    local_barrier();
    for (int i = local_index(); i < TRIES; i += GROUP_SIZE) {
        const float3 plane =
            plane_of_triple(samples, settings.sample_side, get_group_id(0) * TRIES + i);
        if (is_plausible(plane, settings)) {
            planes[i] = (float4)(plane, 0);
            atomic_min(&chosen, i);
            break;
        }
    }
    local_barrier();
    const float4 plane = chosen < TRIES ? planes[chosen] : (float4)(0);
    if (chosen < TRIES && local_index() < BLOCKS(settings)) {
        add_score(samples, settings, plane.xyz, &score);
    }
    local_barrier();
    if (local_index() == 0) {
        hypotheses[get_group_id(0)] = (float4)(plane.xyz, score);
    }
}

enum { kCount, kX, kY, kR, kXx, kXy, kYy, kXr, kYr, kMoments };

INLINE float residual_step(float3 plane, struct GroundSettings settings) {
    return (INLIER_SIGMAS * settings.noise + UNEVENNESS * max(plane.y, 0.0f)) * (1 / FIT_STEPS);
}

INLINE void add_moments(global const float* samples, struct GroundSettings settings, float3 plane,
                        float limit, local int* moments) {
    const float per_ray = settings.ray_scale * FIT_STEPS;
    const float per_residual = exact_divide(1, residual_step(plane, settings));
    if (local_index() >= BLOCKS(settings)) {
        return;
    }
    int8 sums[kMoments] = {0};
    for (int block = local_index(); block < BLOCKS(settings); block += GROUP_SIZE) {
        const float8 residual = residuals(samples, block, plane);
        const int8 inlier = misfits(samples, block, residual) < limit;
        const int8 x = convert_int8(block_of(RAY_X(samples), block) * per_ray) & inlier;
        const int8 y = convert_int8(block_of(RAY_Y(samples), block) * per_ray) & inlier;
        const float8 steps = inlier ? residual * per_residual : 0.0f;
        const int8 r = convert_int8(clamp(steps, -MAX_FIT_RESIDUAL, MAX_FIT_RESIDUAL));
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
    return plane + (float3)(slopes * (settings.ray_scale * FIT_STEPS), offset) *
                       residual_step(plane, settings);
}

enum { kMeasured, kAbsurd, kInRange, kInliers, kNearMisses, kTallies };

INLINE void add_tallies(global const float* samples, struct GroundSettings settings, float3 plane,
                        local int* tallies) {
    if (local_index() >= BLOCKS(settings)) {
        return;
    }
    int8 sums[kTallies] = {0};
    for (int block = local_index(); block < BLOCKS(settings); block += GROUP_SIZE) {
        const float8 w = block_of(INVERSE_DEPTH(samples), block);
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

// A plane that merely cuts through walls or clutter has twice as many near misses as inliers.
INLINE bool is_surface(local const int* tallies) {
    return tallies[kInliers] >= MIN_INLIERS &&
           100 * tallies[kInliers] >= MIN_INLIER_PERCENT * tallies[kInRange] &&
           4 * tallies[kInliers] > 3 * tallies[kNearMisses];
}

// The angle with this sine and cosine, from -90 to 90 degrees and good to 4e-7 of its size. It is
// the arc tangent's series at a quarter of the angle, since atan2 differs from device to device.
INLINE float exact_degrees(float sine, float cosine) {
    const float half_tangent = exact_divide(sine, 1 + cosine);
    const float tangent =
        exact_divide(half_tangent, 1 + exact_sqrt(fma(half_tangent, half_tangent, 1.0f)));
    const float square = -tangent * tangent;
    float series = fma(square, 0.0666666667f, 0.0769230769f);
    series = fma(square, fma(square, series, 0.0909090909f), 0.111111111f);
    series = fma(square, fma(square, series, 0.142857143f), 0.2f);
    series = fma(square, fma(square, series, 0.333333333f), 1.0f);
    return tangent * series * 229.183118f; // 4 * 180 / pi
}

INLINE CameraStance in_degrees(Stance stance) {
    const CameraStance result = {stance.height, exact_degrees(stance.pitch.x, stance.pitch.y),
                                 exact_degrees(stance.roll.x, stance.roll.y)};
    return result;
}

INLINE bool agree(Stance a, Stance b) {
    return exact_dot2(a.pitch, b.pitch) > AGREEING_COSINE &&
           exact_dot2(a.roll, b.roll) > AGREEING_COSINE &&
           fabs(a.height - b.height) < AGREEING_HEIGHT * a.height;
}

INLINE Ground verdict(float3 plane, struct GroundSettings settings, local const int* tallies) {
    Ground ground = {0};
    if (100 * tallies[kAbsurd] > ABSURD_PERCENT * tallies[kMeasured]) {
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

// One group.
GROUP_KERNEL void fit_ground(global const float* samples, global const float4* hypotheses,
                             struct GroundSettings settings, global Ground* ground) {
    local int best, moments[ROUNDS * kMoments], tallies[kTallies];
    for (int i = local_index(); i < ROUNDS * kMoments; i += GROUP_SIZE) {
        moments[i] = 0;
    }
    for (int i = local_index(); i < kTallies; i += GROUP_SIZE) {
        tallies[i] = 0;
    }
    if (local_index() == 0) {
        best = 0;
    }
    local_barrier();
    for (int i = local_index(); i < SAMPLES(settings) / kSamplesPerHypothesis; i += GROUP_SIZE) {
        atomic_max(&best, (int)hypotheses[i].w * MAX_HYPOTHESES + i);
    }
    local_barrier();
    float3 plane = hypotheses[best % MAX_HYPOTHESES].xyz;
#pragma unroll 1
    for (int round = 0; round < ROUNDS; ++round) {
        add_moments(samples, settings, plane, round < WIDE_ROUNDS ? 1 : NARROW_SHARE,
                    moments + round * kMoments);
        local_barrier();
        plane = refitted(plane, settings, moments + round * kMoments);
    }
    add_tallies(samples, settings, plane, tallies);
    local_barrier();
    if (local_index() == 0) {
        *ground = verdict(plane, settings, tallies);
    }
}
