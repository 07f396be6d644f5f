// Asks the reduced picture whether an edge runs along a line, and what lies on its two sides. A
// probe is a point on the line with the direction that is expected there, and each lane holds one.
#pragma once

#include "common/plane_lanes.h"
#include "image/rectangles/types.h"

// A gradient of this length in the map is a step from black to white.
constant float kMapContrast = 8192.0f;
// The tangent of the greatest angle between an edge and the side that it supports: 22 degrees.
constant float kMaxEdgeSlant = 0.4f;
// A side of this length strays farther from a straight line, so its edge is sought more widely.
constant float kLongSide = 120.0f;
// Colours are compared this far to either side of an edge: clear of its blur and of a drawn line.
constant float kFlankDistance = 3.5f;
// An edge parts two regions if they differ by this share of its contrast.
constant float kRegionStepShare = 0.6f;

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

INLINE Ints nearest_index(Floats place, int end) {
    const Floats rounded = place + 0.5f;
    const Floats positive = rounded > 0 ? rounded : (Floats)(0);
    return to_ints(positive < end - 1 ? positive : (Floats)(end - 1));
}

INLINE IntPairs nearest_pixels(int2 size, Points points) {
    return (IntPairs){nearest_index(points.x, size.x), nearest_index(points.y, size.y)};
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

// A thin edge has a pixel in every row or column that crosses it, so probes sample along those.
INLINE Ints samples_column(Probes probes) {
    return fabs(probes.direction.x) >= fabs(probes.direction.y);
}

// The contrast of a gradient that suits the probe, negative if its other side is the lighter, or 0.
INLINE Floats contrast_for(Probes probes, Ints gradient) {
    const float scale = (probes.least_contrast > 0 ? 1 : -1) / kMapContrast;
    const Points forward = {probes.direction.x * scale, probes.direction.y * scale};
    const Points found = {to_floats(gradient << 16 >> 16), to_floats(gradient >> 16)};
    const Floats across = crosses(forward, found);
    const Floats along = dots(forward, found);
    const Ints suits = (fabs(across) > fabs(probes.least_contrast)) &
                       (fabs(along) <= kMaxEdgeSlant * fabs(across));
    return suits ? across : (Floats)(0);
}

// A probe samples pixels across its line, the nearest first. Only a wide one takes them all.
enum { kNearSamples = 3, kSamples = 5 };

// 0, -1, 1, -2, 2.
INLINE int sample_offset(int sample) {
    return sample % 2 == 0 ? sample / 2 : -(sample + 1) / 2;
}

typedef struct {
    Floats contrasts[kSamples];
} Samples;

INLINE Samples sample_across(EdgeMap map, Probes probes) {
    const Ints center =
        map_index(map.size, nearest_pixels(map.size, probes.point), samples_column(probes));
    const FourWords near = gather_four(map.gradients, center - 1);
    Samples samples = {{contrast_for(probes, near.words[1]), contrast_for(probes, near.words[0]),
                        contrast_for(probes, near.words[2]), (Floats)(0), (Floats)(0)}};
    if (lane_bits(probes.is_wide) != 0) {
        const Ints before = gather(map.gradients, center - 2);
        samples.contrasts[3] = contrast_for(probes, probes.is_wide ? before : (Ints)(0));
        samples.contrasts[4] = contrast_for(probes, probes.is_wide ? near.words[3] : (Ints)(0));
    }
    return samples;
}

// An opposite edge counts only if it is near: the background may turn lighter than the sheet, but a
// drawn line has one beside it too.
INLINE Ints has_edge(EdgeMap map, Probes probes) {
    const Samples at = sample_across(map, probes);
    return (at.contrasts[0] != 0) | (at.contrasts[1] != 0) | (at.contrasts[2] != 0) |
           (at.contrasts[3] > 0) | (at.contrasts[4] > 0);
}

typedef struct {
    Points pixel;    // the probe's own if there is no edge
    Floats contrast; // 0 if there is no edge, and negative for an opposite one
} FoundEdges;

// The nearest of the edges that has_edge accepts, with an opposite one as the second choice.
INLINE FoundEdges find_edge(EdgeMap map, Probes probes) {
    const Samples at = sample_across(map, probes);
    Floats contrast = 0;
    Ints offset = 0;
#pragma unroll
    for (int sample = 0; sample < kSamples; ++sample) {
        const Floats seen = at.contrasts[sample];
        const Ints takes = (contrast <= 0) & (sample < kNearSamples ? seen != 0 : seen > 0);
        contrast = takes ? seen : contrast;
        offset = takes ? (Ints)(sample_offset(sample)) : offset;
    }
    const IntPairs own = nearest_pixels(map.size, probes.point);
    const Ints down = samples_column(probes) ? offset : (Ints)(0);
    return (FoundEdges){{to_floats(own.x + offset - down), to_floats(own.y + down)}, contrast};
}

// Differences of colour, from -255 to 255.
typedef struct {
    Ints red, green, blue;
} Steps;

INLINE Ints colors_at(EdgeMap map, Points points) {
    const IntPairs at = nearest_pixels(map.size, points);
    return gather(map.colors, at.y * map.size.x + at.x);
}

INLINE Ints channel_step(Ints right, Ints left, int channel) {
#ifdef __ENDIAN_LITTLE__
    const int shift = 8 * channel;
#else
    const int shift = 8 * (3 - channel);
#endif
    return (right >> shift & 255) - (left >> shift & 255);
}

// The colour on the right of a line less that on its left.
INLINE Steps flank_steps(EdgeMap map, Points points, Points direction) {
    const Ints right = colors_at(map, advance(points, kFlankDistance, rights_of(direction)));
    const Ints left = colors_at(map, advance(points, -kFlankDistance, rights_of(direction)));
    return (Steps){channel_step(right, left, 0), channel_step(right, left, 1),
                   channel_step(right, left, 2)};
}

INLINE Ints agreement(Steps a, Steps b) {
    return a.red * b.red + a.green * b.green + a.blue * b.blue;
}

// Whether the root mean square of a step is above `contrast`.
INLINE Ints exceeds(Steps step, Floats contrast) {
    return to_floats(agreement(step, step)) > 3 * 255 * 255 * contrast * contrast;
}
