// Great-circle distance on an equirectangular canvas, as one of the metrics of metric.h.
//
// The haversine h = sin^2(d / 2) is precise for near sites and 1 - h, the haversine to the
// antipode, for far ones. A cost is the bits of whichever is smaller, arranged to grow with d.
#pragma once

typedef int Cost;
constant Cost kNoCost = INT_MAX;
enum { kQuarterTurn = 0x3f000000 }; // the bits of 0.5, the haversine of 90 degrees

// sin^2 of half the latitude that `rows` span.
INLINE float row_haversine(const Metric metric, int rows) {
    return metric.tables[abs(rows)];
}

typedef struct __attribute__((aligned(8))) {
    float x;
    float y;
} Pair;

// sin^2 and cos^2 of half the longitude that `gap` columns span.
INLINE global const Pair* turn_of(const Metric metric, int gap) {
    return (global const Pair*)(metric.tables + metric.space.turns_at) + gap;
}

// The cosine and sine of the latitude of the image's row `y`.
INLINE global const Pair* latitude_of(const Metric metric, int y) {
    return (global const Pair*)(metric.tables + metric.space.latitudes_at) + y;
}

// The part of a cost that all the pixels of a column share: toward the site, and its antipode.
// Side by side the two would be passed as a float2, and no loop with one becomes vector code.
typedef struct {
    float site;
    float antipode __attribute__((aligned(8)));
} Across;

INLINE Across across_of(const Metric metric, int gap, int site_y) {
    const float radius = latitude_of(metric, site_y)->x;
    const Across across = {radius * turn_of(metric, gap)->x, radius * turn_of(metric, gap)->y};
    return across;
}

// The cost at row top + offset, or at the image's last row if that comes first.
INLINE Cost cost_at(const Metric metric, Across across, int site_y, int top, int offset) {
    const int y = min(top + offset, metric.space.height - 1);
    const int mirrored_y = metric.space.canvas_height - 1 - 2 * metric.space.first_row - site_y;
    const float radius = latitude_of(metric, y)->x;
    const int to_site = as_int(fma(radius, across.site, row_haversine(metric, y - site_y)));
    if (metric.is_short_range) {
        return to_site;
    }
    const int to_antipode =
        as_int(fma(radius, across.antipode, row_haversine(metric, y - mirrored_y)));
    const int beyond = 2 * kQuarterTurn - min(to_antipode, (int)kQuarterTurn);
    return to_site < kQuarterTurn ? to_site : beyond;
}

// 2 asin(sqrt(h)) for h in 0..0.5: a least-squares polynomial, good to 3e-8.
INLINE float arc_of(float h) {
    float ratio = fma(0.22392645f, h, -0.18809667f);
    ratio = fma(ratio, h, 0.15645747f);
    ratio = fma(ratio, h, 0.03165727f);
    ratio = fma(ratio, h, 0.09327186f);
    ratio = fma(ratio, h, 0.14973703f);
    ratio = fma(ratio, h, 0.33333987f);
    return fma(ratio, h, 2.0f) * exact_sqrt(h);
}

INLINE float distance_of(const Metric metric, Cost cost) {
    const float arc = arc_of(as_float(min(cost, 2 * kQuarterTurn - cost)));
    return cost < kQuarterTurn ? arc : M_PI_F - arc;
}

// Whether for_short_range saves work for costs up to `cost`: they are safely under 90 degrees.
INLINE bool is_short_range(Cost cost) {
    return cost < as_int(0.49f);
}

// Whether quick_distance_of serves for costs up to `cost`.
INLINE bool is_quick(Cost cost) {
    return cost != kNoCost;
}

INLINE float quick_distance_of(const Metric metric, Cost cost) {
    return distance_of(metric, cost);
}

// Whether a site at `cost` can take a pixel from one at `best`, or further on could.
INLINE bool challenges(Cost cost, Cost best) {
    const int rounding_allowance = 64; // in units of the last place
    return cost - rounding_allowance <= best;
}

// Whether every site that is `rows` or more rows away costs more than `cost`. The spare row
// allows for rounding.
INLINE bool out_of_reach(const Metric metric, int rows, Cost cost) {
    return rows > 0 && min(as_int(row_haversine(metric, rows - 1)), (int)kQuarterTurn) > cost;
}

// No site that costs `cost` or less is more rows away than this.
INLINE int reach_of(const Metric metric, Cost cost) {
    const float rounding_allowance = 1.001f;
    const float rows_per_radian = metric.space.canvas_height * M_1_PI_F;
    return (int)(distance_of(metric, cost) * rows_per_radian * rounding_allowance) + 1;
}

INLINE int rank_of(Cost cost) {
    return cost;
}

// A site's unit vector, along the direction in the equator's plane that is `gap` columns from it.
INLINE float projection_of(const Metric metric, int gap, int site_y) {
    const Across across = across_of(metric, gap, site_y);
    return across.antipode - across.site;
}

// A site near a tile: its projections on the tile's first and last meridians, the least one in
// between, and its height above the equator's plane.
typedef struct {
    float first;
    float last;
    float least;
    float height;
} Rival;

// The site is `first_gap` columns from the tile's first column and `last_gap` from its last.
INLINE Rival rival_of(const Metric metric, Rows tile, int first_gap, int last_gap, int site_y) {
    const int widest_gap = min(max(first_gap, last_gap), metric.space.period / 2);
    const Rival rival = {projection_of(metric, first_gap, site_y),
                         projection_of(metric, last_gap, site_y),
                         projection_of(metric, widest_gap, site_y), latitude_of(metric, site_y)->y};
    return rival;
}

// Unlike max, it is one instruction on every CPU.
INLINE float greater(float a, float b) {
    return a > b ? a : b;
}

// Whether a site of row `y` may be as near as the rival to some pixel of the tile. The difference
// of their dot products with the pixel is a sinusoid in longitude, and again in latitude. Where
// one is negative at both ends it is negative between, and else it bulges by a known factor.
// The gaps are 0 for a row with a site inside the strip.
INLINE bool may_match(const Metric metric, const Rival rival, Rows tile, int first_gap,
                      int last_gap, int y) {
    const float rounding_allowance = 2e-6f;
    const float at_ends = greater(projection_of(metric, first_gap, y) - rival.first,
                                  projection_of(metric, last_gap, y) - rival.last);
    const bool anywhere = (first_gap == 0) | (metric.space.bulge == 0);
    const float outward = anywhere ? latitude_of(metric, y)->x - rival.least
                                   : greater(at_ends, at_ends * metric.space.bulge);
    const float upward = latitude_of(metric, y)->y - rival.height;
    global const Pair* top = latitude_of(metric, tile.first);
    global const Pair* bottom = latitude_of(metric, tile.last);
    return greater(fma(upward, top->y, outward * top->x),
                   fma(upward, bottom->y, outward * bottom->x)) >= -rounding_allowance;
}
