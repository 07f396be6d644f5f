// Euclidean distance, as one of the metrics of metric.h. A cost is a weighted squared distance in
// integers, so every comparison is exact.
#pragma once

#if COST == COST_NARROW
typedef int Cost;
constant Cost kNoCost = INT_MAX;
#else
typedef long Cost;
constant Cost kNoCost = LONG_MAX;
#endif

INLINE Cost weight_x(const Metric metric) {
    return COST == COST_NARROW ? 1 : metric.space.weight_x;
}

INLINE Cost weight_y(const Metric metric) {
    return COST == COST_NARROW ? 1 : metric.space.weight_y;
}

// The part of a cost that all the pixels of a column share.
typedef Cost Across;

INLINE Across across_of(const Metric metric, int gap, int site_y) {
    return (Cost)gap * gap * weight_x(metric);
}

// The cost at row top + offset. The square is multiplied out because `offset` is a constant of an
// unrolled loop, which leaves one multiply-add a pixel.
INLINE Cost cost_at(const Metric metric, Across across, int site_y, int top, int offset) {
    const Cost rise = top - site_y;
    return across + (rise * rise + 2 * rise * offset + offset * offset) * weight_y(metric);
}

// Whether every site that is `rows` or more rows away costs more than `cost`.
INLINE bool out_of_reach(const Metric metric, int rows, Cost cost) {
    return (Cost)rows * rows * weight_y(metric) > cost;
}

// No site that costs `cost` or less is more rows away than this.
INLINE int reach_of(const Metric metric, Cost cost) {
    const float rounding_allowance = 1.001f;
    const float rows = native_sqrt((float)cost / (float)weight_y(metric)) * rounding_allowance;
    return (int)min(rows, (float)metric.space.height);
}

// A cost in 31 bits, in the same order but for ties.
INLINE int rank_of(Cost cost) {
    return COST == COST_NARROW ? (int)cost : as_int((float)cost);
}

// Whether a site at `cost` can take a pixel from one at `best`, or further on could.
INLINE bool challenges(Cost cost, Cost best) {
    return cost <= best;
}

// Whether for_short_range saves work for costs up to `cost`.
INLINE bool is_short_range(Cost cost) {
    return false;
}

// Whether quick_distance_of serves for costs up to `cost`: here, whether a float holds them.
INLINE bool is_quick(Cost cost) {
    return cost < 1 << 24;
}

INLINE float quick_distance_of(const Metric metric, Cost cost) {
    return exact_sqrt_of_whole((float)cost) * metric.space.unit;
}

INLINE float distance_of(const Metric metric, Cost cost) {
    if (is_quick(cost)) {
        return quick_distance_of(metric, cost);
    }
    // Converting the cost has rounded it, which can move its root to the next float. The true root
    // is past the midpoint to a neighbour exactly when the cost is past their product.
    const float rounded = (float)cost;
    const float lost = (float)(cost - (Cost)rounded);
    const float root = exact_sqrt(rounded);
    const float below = as_float(as_int(root) - 1);
    const float above = as_float(as_int(root) + 1);
    const float excess = fma(-root, root, rounded) + lost;
    const float nearest = excess > root * (above - root)    ? above
                          : excess <= root * (below - root) ? below
                                                            : root;
    return nearest * metric.space.unit;
}

// A site near a tile, as seen from the tile's corners.
typedef struct {
    Across first;
    Across last;
    Cost top;
    Cost bottom;
} Rival;

// The site is `first_gap` columns from the tile's first column and `last_gap` from its last.
INLINE Rival rival_of(const Metric metric, Rows tile, int first_gap, int last_gap, int site_y) {
    const Rival rival = {across_of(metric, first_gap, site_y), across_of(metric, last_gap, site_y),
                         cost_at(metric, 0, site_y, tile.first, 0),
                         cost_at(metric, 0, site_y, tile.last, 0)};
    return rival;
}

// Whether a site of row `y` may be as near as the rival to some pixel of the tile. The difference
// of two costs is linear in the pixel, so the corners decide. The gaps are 0 for a row with a site
// inside the strip.
INLINE bool may_match(const Metric metric, const Rival rival, Rows tile, int first_gap,
                      int last_gap, int y) {
    const Cost horizontal = min(across_of(metric, first_gap, y) - rival.first,
                                across_of(metric, last_gap, y) - rival.last);
    const Cost vertical = min(cost_at(metric, 0, y, tile.first, 0) - rival.top,
                              cost_at(metric, 0, y, tile.last, 0) - rival.bottom);
    return horizontal + vertical <= 0;
}
