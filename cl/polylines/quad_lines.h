// Directed lines and their profiles. A profile has one bit for each pixel along a line, set where
// an edge follows it, and a running count: the support of any stretch takes two look-ups.
#pragma once

#include "polylines/quad_evidence.h"

typedef struct {
    global const Line* lines;
    global const uint2* profiles; // the bits of a word, and the number set before it
    int words;                    // of each profile
} Lines;

// A line in one of its two directions. The rectangle lies on its right.
typedef struct {
    float2 start; // of its segment; distances along the track count from here
    float2 direction;
    float length; // of its segment
    float least_contrast;
    float start_on_line;
    float sense; // 1 along the line, -1 against it
    float span;
    int line;
} Track;

INLINE Track make_track(global const Line* lines, int id) {
    const Line line = lines[id / 2];
    const float2 direction = (float2)(line.direction_x, line.direction_y);
    const float sense = id % 2 == 0 ? 1 : -1;
    const float start = id % 2 == 0 ? line.from : line.to;
    return (Track){(float2)(line.origin_x, line.origin_y) + start * direction,
                   sense * direction,
                   line.to - line.from,
                   sense * line.least_contrast,
                   start,
                   sense,
                   line.span,
                   id / 2};
}

INLINE float2 point_on(Track track, float distance) {
    return track.start + distance * track.direction;
}

// The distances along `a` and along `b` at which they cross. They must not be parallel.
INLINE float2 crossing(Track a, Track b) {
    const float2 apart = b.start - a.start;
    return (float2)(cross2(apart, b.direction), cross2(apart, a.direction)) *
           exact_divide(1, cross2(a.direction, b.direction));
}

// The pixels of a stretch that lie along an edge, that do not, and that are outside the picture.
typedef struct {
    float supported;
    float missing;
    float unseen;
} Stretch;

// The number of pixels on the line before `distance` along the track, and of supported ones.
INLINE int2 count_before(Lines lines, Track track, float distance) {
    const int at =
        (int)(clamp(track.start_on_line + track.sense * distance, 0.0f, track.span) + 0.5f);
    const uint2 word = lines.profiles[track.line * lines.words + at / kProfileWordLength];
    return (int2)(at, word.y + popcount(word.x & ((1u << at % kProfileWordLength) - 1)));
}

INLINE Stretch measure_stretch(Lines lines, Track track, float from, float to) {
    if (to <= from) {
        return (Stretch){0, 0, 0};
    }
    const float2 counts =
        convert_float2(abs(count_before(lines, track, to) - count_before(lines, track, from)));
    return (Stretch){counts.y, counts.x - counts.y, max(to - from - counts.x, 0.0f)};
}
