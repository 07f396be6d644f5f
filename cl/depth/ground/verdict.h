// Whether the fitted plane is the ground, and the record that says so.
#pragma once

#include "common/collectives.h"
#include "common/vectors.h"
#include "depth/ground/samples.h"
#include "depth/ground/stance.h"

// The counts of samples by which the plane is judged, and the sums that give a wall's lean.
enum {
    kMeasured,
    kAbsurd,
    kInRange,
    kInliers,
    kAlong,
    kNearMisses,
    kBeneath,
    kWallSine,
    kWallCosine,
    kTallies,
};

constant float kWallSteps = 1024.0f;
constant float kGreatestWallValue = 100.0f;

// The whole group must reach each call.
INLINE void add_lanes(local int* sum, int8 lanes) {
    const int total = subgroup_reduce_add(sum_lanes(lanes));
    if (subgroup_member() == 0 && total != 0) {
        atomic_add(sum, total);
    }
}

INLINE void add_tallies(global const float* samples, struct GroundSettings settings, float3 plane,
                        local int* tallies) {
    int8 sums[kTallies] = {0};
    for (int block = local_index(); block < block_count(settings); block += GROUP_SIZE) {
        const float8 value = block_of(samples + kValue, block);
        const float8 residual = residuals(samples, block, plane);
        const float8 misfit = misfits(samples, block, residual);
        sums[kMeasured] -= value != 0.0f;
        sums[kAbsurd] -=
            value > 0.0f && (value < settings.absurd_below || value > settings.absurd_above);
        sums[kInRange] -= block_of(samples + kSharpness, block) > 0.0f;
        sums[kInliers] -= misfit < 1.0f;
        sums[kAlong] -= misfit < 1.0f && !crosses(samples, block, plane, settings);
        sums[kNearMisses] -= misfit >= 1.0f && misfit < 3.0f;
        sums[kBeneath] -= lies_beneath(samples, block, residual, settings);

        // On any upright wall, value = ... + (cos(pitch) - y sin(pitch)) / distance.
        const float8 gradient = block_of(samples + kGradient, block);
        const int8 on_wall = fabs(gradient) < 1.5f * value && value < kGreatestWallValue;
        const float8 level = value - gradient * block_of(samples + kRayY, block);
        sums[kWallSine] -= convert_int8((on_wall ? gradient : 0.0f) * kWallSteps);
        sums[kWallCosine] += convert_int8((on_wall ? level : 0.0f) * kWallSteps);
    }
#pragma unroll
    for (int i = 0; i < kTallies; ++i) {
        add_lanes(tallies + i, sums[i]);
    }
}

enum { kMinInliers = 24 };

// A plane that merely cuts through walls or clutter has twice as many near misses as inliers, and
// few of those lie along it.
INLINE bool is_surface(local const int* tallies, struct GroundSettings settings) {
    const int along = tallies[kAlong];
    return along >= kMinInliers && along >= settings.least_support * tallies[kInRange] &&
           2 * along > tallies[kInliers] && 4 * tallies[kInliers] > 3 * tallies[kNearMisses] &&
           tallies[kBeneath] < (settings.seeks_lowest ? along / 16 : 2 * along);
}

// The pitch that makes the walls in view upright, or level if that is not plausible.
INLINE float2 pitch_by_walls(local const int* tallies, struct GroundSettings settings) {
    const float2 lean = (float2)(tallies[kWallSine], tallies[kWallCosine]);
    const float2 pitch = lean * exact_divide(1, max(exact_sqrt(exact_dot2(lean, lean)), 1.0f));
    const bool is_plausible =
        pitch.y > 0 && pitch.x >= settings.min_pitch_sine && pitch.x <= settings.max_pitch_sine;
    return is_plausible ? pitch : (float2)(0, 1);
}

// A lidar's axes are x forward, y left and z up.
INLINE void store_axis(float3 axis, struct GroundSettings settings, float* to) {
    vstore3(settings.is_lidar ? (float3)(axis.z, -axis.x, -axis.y) : axis, 0, to);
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
    if (is_plausible(plane, settings) && is_surface(tallies, settings)) {
        const Stance measured = stance_of(as_seen_by_camera(plane, settings));
        used.height = used.height != 0 ? used.height : measured.height;
        used.pitch = used.pitch.y != 0 ? used.pitch : measured.pitch;
        used.roll = used.roll.y != 0 ? used.roll : measured.roll;
        ground.status = agree(used, measured) ? kFound : kContradicted;
        ground.measured = in_degrees(measured);
        ground.support = exact_divide(tallies[kInliers], tallies[kInRange]);
    } else if (tallies[kMeasured] > 0 && settings.assumed_height != 0) {
        ground.status = kAssumed;
        used.height = settings.assumed_height;
        used.pitch = (float2)(settings.assumed_pitch_sine, settings.assumed_pitch_cosine);
        used.pitch = used.pitch.y != 0 ? used.pitch : pitch_by_walls(tallies, settings);
        used.roll = (float2)(settings.assumed_roll_sine, settings.assumed_roll_cosine);
    } else {
        ground.status = tallies[kMeasured] > 0 ? kNotFound : kNoDepth;
        return ground;
    }
    ground.camera = in_degrees(used);
    store_axis((float3)(-used.roll * used.pitch.x, used.pitch.y), settings, ground.forward);
    store_axis((float3)(-used.roll.y, used.roll.x, 0), settings, ground.left);
    store_axis(-(float3)(used.roll * used.pitch.y, used.pitch.x), settings, ground.up);
    return ground;
}
