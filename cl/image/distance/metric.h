// The metric that COST names. A cost is an integer that grows with distance, and is what a search
// compares. flat.h and sphere.h offer the same types and functions.
#pragma once

#include "common/arithmetic.h"
#include "image/distance/strip.h"

typedef struct {
    struct Space space;
    global const float* tables; // null unless it is the sphere
    bool is_short_range;        // see for_short_range
} Metric;

// A range of rows, with both ends. It is empty if first > last.
typedef struct {
    int first;
    int last;
} Rows;

#if COST == COST_SPHERE
#include "image/distance/sphere.h"
#else
#include "image/distance/flat.h"
#endif

// The same metric for a tile whose costs are all is_short_range. Greater ones may come out roughly.
INLINE Metric for_short_range(const Metric metric) {
    const Metric close = {metric.space, metric.tables, true};
    return close;
}

INLINE Cost cost_between(const Metric metric, int gap, int site_y, int y) {
    return cost_at(metric, across_of(metric, gap, site_y), site_y, y, 0);
}
