// Writes the results of a transform.
#pragma once

#include "voronoi/metric.h"

// The last parameters of a kernel that writes results. `squared` and `nearest` may be null.
#define OUTPUTS                                                                                    \
    struct Window window, IMAGE(float, distances), IMAGE(long, squared), IMAGE(int, nearest)
#define PASS_OUTPUTS window, PASS_IMAGE(distances), PASS_IMAGE(squared), PASS_IMAGE(nearest)

// The window's column for the image's column `x`. It is outside the window from its width on.
INLINE int window_column(const struct Space space, const struct Window window, int x) {
    return x - window.x + (x < window.x ? space.width : 0);
}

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
    if (nearest) {
        ROW(nearest, y)[x] = site;
    }
}
