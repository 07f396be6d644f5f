// Writes the results of a transform, one pixel at a time. NEAREST is 0 in a program that never
// finds sites.
#pragma once

#include "image/distance/metric.h"

// The images that a transform fills. `squared` and `nearest` may be null.
typedef struct {
    struct Window window;
    global float* distances;
    ulong2 distances_layout;
    global long* squared;
    ulong2 squared_layout;
    global int* nearest;
    ulong2 nearest_layout;
} Outputs;

// `x` and `y` count within the window.
INLINE void write_pixel(const Metric metric, const Outputs out, int x, int y, Cost cost, int site) {
    if (out.window.interior && cost == 0) {
        return;
    }
    const float length = cost == kNoCost ? INFINITY : distance_of(metric, cost);
    ROW(out.distances, y)[x] = out.window.interior ? -length : length;
    if (out.squared) {
        ROW(out.squared, y)[x] = cost == kNoCost ? -1 : cost;
    }
    if (NEAREST && out.nearest) {
        ROW(out.nearest, y)[x] = cost == kNoCost ? -1 : site;
    }
}
