// Writes the results of a transform. NEAREST is 0 in a program that never finds sites.
#pragma once

#include "image/distance/metric.h"

// The last parameters of a kernel that writes results. `squared` and `nearest` may be null.
#define OUTPUTS                                                                                    \
    struct Window window, IMAGE(float, distances), IMAGE(long, squared), IMAGE(int, nearest)
#define PASS_OUTPUTS window, PASS_IMAGE(distances), PASS_IMAGE(squared), PASS_IMAGE(nearest)

// `x` and `y` count within the window.
INLINE void write_pixel(const Metric metric, OUTPUTS, int x, int y, Cost cost, int site) {
    if (window.interior && cost == 0) {
        return;
    }
    const float length = cost == NO_COST ? INFINITY : distance_of(metric, cost);
    ROW(distances, y)[x] = window.interior ? -length : length;
    if (squared) {
        ROW(squared, y)[x] = cost == NO_COST ? -1 : cost;
    }
    if (NEAREST && nearest) {
        ROW(nearest, y)[x] = cost == NO_COST ? -1 : site;
    }
}
