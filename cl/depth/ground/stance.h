// How the camera stands over a plane: its height, pitch and roll.
#pragma once

#include "common/arithmetic.h"
#include "depth/ground/results.h"
#include "depth/ground/settings.h"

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

// A lidar's plane z = plane . (x, y, 1), as a camera that looks along its x would have it.
INLINE float3 as_seen_by_camera(float3 plane, struct GroundSettings settings) {
    if (!settings.is_lidar) {
        return plane;
    }
    return (float3)(-plane.y, 1, plane.x) * (plane.z < 0 ? exact_divide(-1, plane.z) : 0);
}

INLINE bool is_plausible(float3 fitted, struct GroundSettings settings) {
    const float3 plane = as_seen_by_camera(fitted, settings);
    if (!(plane.y > 1e-6f && exact_dot3(plane, plane) < 1e12f)) {
        return false;
    }
    const Stance stance = stance_of(plane);
    return stance.height >= settings.min_height && stance.height <= settings.max_height &&
           stance.pitch.x >= settings.min_pitch_sine && stance.pitch.x <= settings.max_pitch_sine &&
           stance.roll.x >= settings.min_roll_sine && stance.roll.x <= settings.max_roll_sine;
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

// Two stances agree within one degree, and this share of the height.
constant float kAgreeingCosine = 0.99985f;
constant float kAgreeingHeight = 0.1f;

INLINE bool agree(Stance a, Stance b) {
    return exact_dot2(a.pitch, b.pitch) > kAgreeingCosine &&
           exact_dot2(a.roll, b.roll) > kAgreeingCosine &&
           fabs(a.height - b.height) < kAgreeingHeight * a.height;
}
