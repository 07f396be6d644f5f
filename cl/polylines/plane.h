// Geometry in the picture's plane that rounds alike on every device.
#pragma once

#include "common/arithmetic.h"

INLINE float cross2(float2 a, float2 b) {
    return a.x * b.y - a.y * b.x;
}

INLINE float squared(float2 a) {
    return exact_dot2(a, a);
}

// To the right of `direction` as the picture is shown, with y down.
INLINE float2 right_of(float2 direction) {
    return (float2)(-direction.y, direction.x);
}

// A straight side, ready for measuring distances without a division or a root.
typedef struct {
    float2 from;
    float2 direction;
    float scale; // the direction's squared length
} Chord;

INLINE Chord make_chord(float2 from, float2 to) {
    // Ends that coincide are moved apart by less than any position's precision.
    const float2 direction = squared(to - from) > 0x1p-24f ? to - from : (float2)(0x1p-12f, 0);
    return (Chord){from, direction, squared(direction)};
}

// The squared distance to the nearest point between the chord's ends, times chord.scale.
INLINE float scaled_distance(Chord chord, float2 point) {
    const float2 offset = point - chord.from;
    const float along = exact_dot2(offset, chord.direction);
    const float before = along < 0 ? along : 0;
    const float overshoot = along > chord.scale ? along - chord.scale : before;
    return squared((float2)(cross2(chord.direction, offset), overshoot));
}

INLINE float scaled_limit(Chord chord, float distance) {
    return distance * distance * chord.scale;
}

INLINE bool is_near(Chord chord, float2 point, float distance) {
    return scaled_distance(chord, point) <= scaled_limit(chord, distance);
}

// Where the lines through two chords meet. False if they are all but parallel.
INLINE bool intersect(Chord a, Chord b, float2* meeting) {
    const float sine = cross2(a.direction, b.direction);
    if (sine * sine <= 0x1p-20f * a.scale * b.scale) {
        return false;
    }
    *meeting = a.from + a.direction * exact_divide(cross2(b.from - a.from, b.direction), sine);
    return true;
}
