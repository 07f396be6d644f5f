// Asks the reduced picture whether an edge runs along a line, and what lies on its two sides.
#pragma once

#include "polylines/plane.h"
#include "polylines/quad_types.h"

// A gradient of this length in the map is a step from black to white.
#define MAP_CONTRAST 8192.0f
// The tangent of the greatest angle between an edge and the side that it supports: 22 degrees.
#define MAX_EDGE_SLANT 0.4f
// Colours are compared this far to either side of an edge: clear of its blur and of a drawn line.
#define FLANK_DISTANCE 3.5f
// An edge parts two regions if they differ by this share of its contrast.
#define REGION_STEP_SHARE 0.6f

typedef struct {
    // The gradient at each edge pixel, and zero elsewhere and in a margin of kMapMargin.
    global const short2* gradients;
    global const uchar4* colors;
    int2 size;
} EdgeMap;

INLINE int map_stride(int2 size) {
    return size.x + 2 * kMapMargin;
}

INLINE int map_index(int2 size, int2 pixel) {
    return (pixel.y + kMapMargin) * map_stride(size) + pixel.x + kMapMargin;
}

INLINE int2 nearest_pixel(int2 size, float2 point) {
    return (int2)(clamp((int)(point.x + 0.5f), 0, size.x - 1),
                  clamp((int)(point.y + 0.5f), 0, size.y - 1));
}

INLINE float length_of(float2 vector) {
    return exact_sqrt(squared(vector));
}

INLINE float2 unit(float2 vector) {
    return vector * exact_divide(1, max(length_of(vector), 0x1p-20f));
}

// Edges are not found in the outermost pixels, so those tell nothing either way.
INLINE bool is_in_view(EdgeMap map, float2 point) {
    return point.x >= 1 && point.y >= 1 && point.x <= map.size.x - 2 && point.y <= map.size.y - 2;
}

// A place on a side, and the edge that is expected there.
typedef struct {
    float2 point;
    float2 direction;     // a unit vector
    float least_contrast; // negative if the lighter side is on the left
} Probe;

// A thin edge has a pixel in every row or column that crosses it, so probes look along those.
INLINE int2 probe_axis(Probe probe) {
    return fabs(probe.direction.x) >= fabs(probe.direction.y) ? (int2)(0, 1) : (int2)(1, 0);
}

typedef struct {
    int offset;     // along the probe's axis
    float contrast; // 0 if there is no edge, and negative if its other side is the lighter
} Sighting;

// The nearest edge within `slack` pixels, 1 or 2. An opposite edge is the second choice, and must
// be close: the background may turn lighter than the sheet, but a drawn line has one beside it too.
INLINE Sighting find_edge(EdgeMap map, Probe probe, int slack) {
    global const short2* center =
        map.gradients + map_index(map.size, nearest_pixel(map.size, probe.point));
    const int step = probe_axis(probe).x != 0 ? 1 : map_stride(map.size);
    const float2 forward = probe.direction * ((probe.least_contrast > 0 ? 1 : -1) / MAP_CONTRAST);
    Sighting opposite = {0, 0};
#pragma unroll 1
    for (int turn = 0; turn <= 2 * slack; ++turn) {
        const int offset = turn % 2 == 0 ? turn / 2 : -(turn + 1) / 2;
        const short2 gradient = center[offset * step];
        if (as_int(gradient) == 0) {
            continue;
        }
        const float across = forward.x * gradient.y - forward.y * gradient.x;
        const float along = forward.x * gradient.x + forward.y * gradient.y;
        if (fabs(across) > fabs(probe.least_contrast) &&
            fabs(along) <= MAX_EDGE_SLANT * fabs(across)) {
            if (across > 0) {
                return (Sighting){offset, across};
            }
            if (turn <= 2) {
                opposite = (Sighting){offset, across};
            }
        }
    }
    return opposite;
}

INLINE bool has_edge(EdgeMap map, Probe probe, int slack) {
    return find_edge(map, probe, slack).contrast != 0;
}

INLINE float2 sighted_point(Probe probe, Sighting sighting) {
    return floor(probe.point + 0.5f) + convert_float2(sighting.offset * probe_axis(probe));
}

// Longer sides stray farther from a straight line.
INLINE int slack_for(float length) {
    return length < 120 ? 1 : 2;
}

INLINE float3 color_at(EdgeMap map, float2 point) {
    const int2 pixel = nearest_pixel(map.size, point);
    const uchar4 color = map.colors[pixel.y * map.size.x + pixel.x];
    return (float3)(color.x, color.y, color.z) * (1.0f / 255);
}

// The colour on the right of a line less that on its left.
INLINE float3 flank_difference(EdgeMap map, float2 point, float2 direction) {
    const float2 right = FLANK_DISTANCE * right_of(direction);
    return color_at(map, point + right) - color_at(map, point - right);
}

// Whether the root mean square of a colour difference is above `contrast`.
INLINE bool exceeds(float3 difference, float contrast) {
    return exact_dot3(difference, difference) > 3 * contrast * contrast;
}
