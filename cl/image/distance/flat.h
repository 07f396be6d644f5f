// Euclidean distance. Costs are integers, so every comparison is exact.
#pragma once

#if COST == COST_NARROW
typedef int Cost;
#define NO_COST INT_MAX
#define WEIGHT_X(metric) 1
#define WEIGHT_Y(metric) 1
#else
typedef long Cost;
#define NO_COST LONG_MAX
#define WEIGHT_X(metric) (long)(metric).space.weight_x
#define WEIGHT_Y(metric) (long)(metric).space.weight_y
#endif

// The part of a cost that all the pixels of a column share.
typedef Cost Across;

INLINE Across across_of(const Metric metric, int gap, int site_y) {
    return (Cost)gap * gap * WEIGHT_X(metric);
}

// The cost at row top + offset. The square is multiplied out because `offset` is a constant of an
// unrolled loop, which leaves one multiply-add a pixel.
INLINE Cost cost_at(const Metric metric, Across across, int site_y, int top, int offset) {
    const Cost rise = top - site_y;
    return across + (rise * rise + 2 * rise * offset + offset * offset) * WEIGHT_Y(metric);
}

// Whether every site that is `rows` or more rows away costs more than `cost`.
INLINE bool out_of_reach(const Metric metric, int rows, Cost cost) {
    return (Cost)rows * rows * WEIGHT_Y(metric) > cost;
}

// No site that costs `cost` or less is more rows away than this.
INLINE int reach_of(const Metric metric, Cost cost) {
    const float rounding_allowance = 1.001f;
    const float rows = native_sqrt((float)cost / (float)WEIGHT_Y(metric)) * rounding_allowance;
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

// Whether close_up saves work for costs up to `cost`.
INLINE bool is_close(Cost cost) {
    return false;
}

// Whether quick_distance_of serves for costs up to `cost`: here, whether a float holds them.
INLINE bool is_quick(Cost cost) {
    return cost < 1 << 24;
}

INLINE float quick_distance_of(const Metric metric, Cost cost) {
#if WARP_SIZE
    // One Newton step rounds NVIDIA's estimate correctly, without the branches of its own sqrt.
    const float square = (float)cost;
    float inverse;
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmax(square, 1.0f)));
    const float rough = square * inverse;
    return fma(fma(-rough, rough, square), 0.5f * inverse, rough) * metric.space.unit;
#else
    return exact_sqrt((float)cost) * metric.space.unit;
#endif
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
