// Asks the reduced picture whether an edge runs along a line, and what lies on its two sides.
#pragma once

#include "common/lane_memory.h"
#include "common/plane.h"
#include "image/rectangles/types.h"

// A gradient of this length in the map is a step from black to white.
#define MAP_CONTRAST 8192.0f
// The tangent of the greatest angle between an edge and the side that it supports: 22 degrees.
#define MAX_EDGE_SLANT 0.4f
// A side of this length strays farther from a straight line, so its edge is sought more widely.
#define LONG_SIDE 120.0f
// Colours are compared this far to either side of an edge: clear of its blur and of a drawn line.
#define FLANK_DISTANCE 3.5f
// An edge parts two regions if they differ by this share of its contrast.
#define REGION_STEP_SHARE 0.6f

typedef struct {
    // The gradient at each edge pixel, with y in the upper half of the word; zero elsewhere and in
    // a margin of kMapMargin. It is held row by row and then again column by column, so that the
    // pixels across any line are neighbours in memory.
    global const int* gradients;
    global const int* colors; // red, green, blue and a fourth byte
    int2 size;
} EdgeMap;

INLINE Ints map_index(int2 size, IntPairs at, Ints by_columns) {
    const int2 whole = size + 2 * kMapMargin;
    const Ints line = (by_columns ? at.x : at.y) + kMapMargin;
    return line * (by_columns ? (Ints)(whole.y) : (Ints)(whole.x)) + kMapMargin +
           (by_columns ? at.y + whole.x * whole.y : at.x);
}

INLINE Ints nearest_below(Floats place, int end) {
    const Floats rounded = place + 0.5f;
    const Floats positive = rounded > 0 ? rounded : (Floats)(0);
    return to_ints(positive < end - 1 ? positive : (Floats)(end - 1));
}

INLINE IntPairs nearest_pixels(int2 size, Points points) {
    return (IntPairs){nearest_below(points.x, size.x), nearest_below(points.y, size.y)};
}

INLINE float length_of(float2 vector) {
    return exact_sqrt(squared(vector));
}

INLINE float2 unit(float2 vector) {
    return vector * exact_divide(1, max(length_of(vector), 0x1p-20f));
}

// Edges are not found in the outermost pixels, so those tell nothing either way.
INLINE Ints is_in_view(EdgeMap map, Points at) {
    return (at.x >= 1) & (at.y >= 1) & (at.x <= map.size.x - 2) & (at.y <= map.size.y - 2);
}

// Places on a side, and the edge that is expected there.
typedef struct {
    Points point;
    Points direction;     // a unit vector
    float least_contrast; // negative if the lighter side is on the left
    Ints is_wide;         // the edge may be two pixels away, else one
} Probes;

// A thin edge has a pixel in every row or column that crosses it, so probes look along those.
INLINE Ints looks_along_column(Probes probes) {
    return fabs(probes.direction.x) >= fabs(probes.direction.y);
}

// The contrast of a gradient that suits the probe, negative if its other side is the lighter, or 0.
INLINE Floats contrast_for(Probes probes, Ints gradient) {
    const float scale = (probes.least_contrast > 0 ? 1 : -1) / MAP_CONTRAST;
    const Points forward = {probes.direction.x * scale, probes.direction.y * scale};
    const Points found = {to_floats(gradient << 16 >> 16), to_floats(gradient >> 16)};
    const Floats across = crosses(forward, found);
    const Floats along = dots(forward, found);
    const Ints suits = (fabs(across) > fabs(probes.least_contrast)) &
                       (fabs(along) <= MAX_EDGE_SLANT * fabs(across));
    return suits ? across : (Floats)(0);
}

// The contrasts at the pixels that a probe looks at, the nearest first.
#define NEAR_LOOKS 3
#define LOOKS 5
#define LOOK_OFFSET(look) ((look) % 2 == 0 ? (look) / 2 : -((look) + 1) / 2)
typedef struct {
    Floats contrasts[LOOKS];
} Looks;

INLINE Looks look_across(EdgeMap map, Probes probes) {
    const Ints center =
        map_index(map.size, nearest_pixels(map.size, probes.point), looks_along_column(probes));
    const FourWords near = gather_four(map.gradients, center - 1);
    Looks looks = {{contrast_for(probes, near.words[1]), contrast_for(probes, near.words[0]),
                    contrast_for(probes, near.words[2]), (Floats)(0), (Floats)(0)}};
    if (lane_bits(probes.is_wide) != 0) {
        const Ints before = gather(map.gradients, center - 2);
        looks.contrasts[3] = contrast_for(probes, probes.is_wide ? before : (Ints)(0));
        looks.contrasts[4] = contrast_for(probes, probes.is_wide ? near.words[3] : (Ints)(0));
    }
    return looks;
}

// An opposite edge counts only if it is near: the background may turn lighter than the sheet, but a
// drawn line has one beside it too.
INLINE Ints has_edge(EdgeMap map, Probes probes) {
    const Looks at = look_across(map, probes);
    return (at.contrasts[0] != 0) | (at.contrasts[1] != 0) | (at.contrasts[2] != 0) |
           (at.contrasts[3] > 0) | (at.contrasts[4] > 0);
}

typedef struct {
    Points pixel;    // the probe's own if there is no edge
    Floats contrast; // 0 if there is no edge, and negative for an opposite one
} Sightings;

// The nearest of the edges that has_edge accepts, with an opposite one as the second choice.
INLINE Sightings find_edge(EdgeMap map, Probes probes) {
    const Looks at = look_across(map, probes);
    Floats contrast = 0;
    Ints offset = 0;
#pragma unroll
    for (int look = 0; look < LOOKS; ++look) {
        const Floats seen = at.contrasts[look];
        const Ints takes = (contrast <= 0) & (look < NEAR_LOOKS ? seen != 0 : seen > 0);
        contrast = takes ? seen : contrast;
        offset = takes ? (Ints)(LOOK_OFFSET(look)) : offset;
    }
    const IntPairs own = nearest_pixels(map.size, probes.point);
    const Ints down = looks_along_column(probes) ? offset : (Ints)(0);
    return (Sightings){{to_floats(own.x + offset - down), to_floats(own.y + down)}, contrast};
}

// Differences of colour, from -255 to 255.
typedef struct {
    Ints red, green, blue;
} Steps;

INLINE Ints colors_at(EdgeMap map, Points points) {
    const IntPairs at = nearest_pixels(map.size, points);
    return gather(map.colors, at.y * map.size.x + at.x);
}

// The colour on the right of a line less that on its left.
INLINE Steps flank_steps(EdgeMap map, Points points, Points direction) {
    const Ints right = colors_at(map, advance(points, FLANK_DISTANCE, rights_of(direction)));
    const Ints left = colors_at(map, advance(points, -FLANK_DISTANCE, rights_of(direction)));
#ifdef __ENDIAN_LITTLE__
#define STEP(channel) ((right >> 8 * (channel)&255) - (left >> 8 * (channel)&255))
#else
#define STEP(channel) ((right >> 8 * (3 - (channel)) & 255) - (left >> 8 * (3 - (channel)) & 255))
#endif
    return (Steps){STEP(0), STEP(1), STEP(2)};
}

INLINE Ints agreement(Steps a, Steps b) {
    return a.red * b.red + a.green * b.green + a.blue * b.blue;
}

// Whether the root mean square of a step is above `contrast`.
INLINE Ints exceeds(Steps step, Floats contrast) {
    return to_floats(agreement(step, step)) > 3 * 255 * 255 * contrast * contrast;
}
