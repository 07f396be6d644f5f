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

// The squared distance from (x, y) to the nearest point between the chord's ends, times
// chord.scale.
#define DEFINE_SCALED_DISTANCE(name, type)                                                         \
    INLINE type name(Chord chord, type x, type y) {                                                \
        const type dx = x - chord.from.x;                                                          \
        const type dy = y - chord.from.y;                                                          \
        const type along = chord.direction.x * dx + chord.direction.y * dy;                        \
        const type across = chord.direction.x * dy - chord.direction.y * dx;                       \
        const type before = along < 0 ? along : (type)(0);                                         \
        const type overshoot = along > chord.scale ? along - chord.scale : before;                 \
        return across * across + overshoot * overshoot;                                            \
    }
DEFINE_SCALED_DISTANCE(scaled_distance1, float)
DEFINE_SCALED_DISTANCE(scaled_distance8, float8)

INLINE float scaled_distance(Chord chord, float2 point) {
    return scaled_distance1(chord, point.x, point.y);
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
