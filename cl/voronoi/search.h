// The exact transform, as far as both shapes share it.
//
// Each row offers a pixel one site, so a tile could try every row. Three things cut that to a few
// rows, and none changes the result:
// - Down a column the best row never decreases. Anchors, which are tiles of one row, therefore
//   bound the rows for the tiles between them.
// - The site nearest to the tile's middle is the rival. A row is dropped if the rival is nearer to
//   every pixel of the tile.
// - Rows are tried outward from the tile, until they are further away than what has been found.
//
// NEAREST says whether the best row is remembered as well as its cost.
#pragma once

#include "voronoi/output.h"

// The first parameters of the kernels. `anchors` holds, by strip, the first and last row that can
// be best at every `anchor_rows`th row. It is null if there are none.
#define SEARCH_INPUTS                                                                              \
    struct Space space, global const float *restrict tables, global const uint *restrict bits,     \
        global const int *restrict gaps, int first_strip, global const int2 *restrict anchors,     \
        int anchor_rows

INLINE Rows overlap(Rows a, Rows b) {
    const Rows both = {max(a.first, b.first), min(a.last, b.last)};
    return both;
}

INLINE Rows rows_around(int y, int reach) {
    const Rows rows = {y - reach, y + reach};
    return rows;
}

// The strip that is `number` strips on from the window's first, going round.
INLINE int strip_index(const struct Space space, int first_strip, int number) {
    const int index = first_strip + number;
    return index < space.strips ? index : index - space.strips;
}

INLINE int anchor_count(const struct Space space, int anchor_rows) {
    return (space.height - 1) / anchor_rows + 2;
}

// The rows that can be best for a tile that starts at `y`.
INLINE Rows anchored_rows(const struct Space space, global const int2* anchors, int anchor_rows,
                          int strip_number, int y) {
    Rows rows = {0, space.height - 1};
    if (anchors) {
        anchors += (size_t)strip_number * anchor_count(space, anchor_rows) + y / anchor_rows;
        rows.first = anchors[0].x;
        rows.last = anchors[1].y;
    }
    return rows;
}

INLINE Rows anchor_tile(const struct Space space, int anchor_rows, int number) {
    return rows_around(min(number * anchor_rows, space.height - 1), 0);
}

INLINE Rows tile_at(const struct Space space, int top) {
    const Rows tile = {top, min(top + kTileRows, space.height) - 1};
    return tile;
}

// `wanted` is null, or a plane of bits with at least one in every tile that is to be written.
INLINE bool is_wanted(const struct Space space, global const uint* wanted, int strip, Rows tile) {
    if (!wanted) {
        return true;
    }
    const uint16 words = vload16(0, wanted + word_index(space, strip, tile.first));
    return any(words != 0);
}

INLINE int middle_of(Rows tile) {
    return (tile.first + tile.last + 1) / 2;
}

// How near row `y` comes to the strip's middle column at `middle_y`; INT_MAX if it has no site.
INLINE int rank_of_row(const Metric metric, const Strip strip, int y, int middle_y) {
    const int gap = gap_at(site_row(strip, y), strip.last / 2);
    const int rank = rank_of(cost_between(metric, gap < NO_GAP ? gap : 0, y, middle_y));
    return gap < NO_GAP ? rank : INT_MAX;
}

// The rows that could come nearer to the middle than row `y` does.
INLINE Rows rows_within_reach(const Metric metric, const Strip strip, int y, int middle_y) {
    const int gap = gap_at(site_row(strip, y), strip.last / 2);
    return rows_around(middle_y, reach_of(metric, cost_between(metric, gap, y, middle_y)));
}

// What tells the rows that a tile must try from those that it need not.
typedef struct {
    Rows tile;
    Rows rows; // nothing outside these can match the rival
    Rival rival;
    Cost bound; // about the rival's greatest cost in the tile
} Sieve;

// `rival_y` is negative if there is no site.
INLINE Sieve sieve_of(const Metric metric, const Strip strip, Rows tile, Rows rows, int rival_y) {
    Sieve sieve = {tile, {0, -1}, {0, 0, 0, 0}, NO_COST};
    if (rival_y < 0) {
        return sieve;
    }
    const int middle = strip.last / 2;
    const SiteRow row = site_row(strip, rival_y);
    const int to_left = gap_left(row, middle);
    const int to_right = gap_right(row, middle);
    const int column = to_left <= to_right ? middle - to_left : middle + to_right;
    const int first_gap = abs(column);
    const int last_gap = abs(column - strip.last);
    sieve.rival = rival_of(metric, tile, first_gap, last_gap, rival_y);

    const int half_turn = metric.space.period != 0 ? metric.space.period / 2 : NO_GAP;
    const int widest_gap = min(max(first_gap, last_gap), half_turn);
    const Cost at_top = cost_between(metric, widest_gap, rival_y, tile.first);
    const Cost at_bottom = cost_between(metric, widest_gap, rival_y, tile.last);
    const Rows reached = {tile.first - reach_of(metric, at_top),
                          tile.last + reach_of(metric, at_bottom)};
    sieve.rows = overlap(rows, reached);
    sieve.bound = max(at_top, at_bottom);
    return sieve;
}

INLINE bool passes(const Metric metric, const Strip strip, const Sieve sieve, int y) {
    const SiteRow row = site_row(strip, y);
    const bool outside = (row.bits == 0) & has_site(row);
    const int first_gap = outside ? gap_outside(row, 0) : 0;
    const int last_gap = outside ? gap_outside(row, strip.last) : 0;
    return has_site(row) & may_match(metric, sieve.rival, sieve.tile, first_gap, last_gap, y);
}

// Keeps the better of two sites: the cheaper, or the one in the lower row.
INLINE void keep_better(Cost cost, int y, Cost* best, int* best_y) {
#if NEAREST
    *best_y = (cost < *best) | ((cost == *best) & (y < *best_y)) ? y : *best_y;
#endif
    *best = min(*best, cost);
}

// Writes the pixel in `column` of the strip and row `y`, if the window holds it.
INLINE void write_result(const Metric metric, const Strip strip, OUTPUTS, int column, int y,
                         Cost best, int best_y) {
    const int x = window_column(metric.space, window, strip.left + column);
    if (column > strip.last || x >= window.width || (uint)(y - window.y) >= (uint)window.height) {
        return;
    }
    int site = -1;
    if (NEAREST && best != NO_COST) {
        site = best_y * metric.space.width + nearest_column(metric.space, strip, best_y, column);
    }
    write_pixel(metric, PASS_OUTPUTS, x, y - window.y, best, site);
}

// Whether the whole tile is written, with nothing but distances that are quick to find.
INLINE bool is_plain(const Metric metric, const Strip strip, const Sieve sieve, OUTPUTS) {
#if COST == COST_SPHERE || NEAREST
    return false;
#else
    return sieve.bound < EXACT_FLOATS && !squared && !window.interior &&
           strip.last == kStripWidth - 1 && strip.left >= window.x &&
           strip.left + kStripWidth <= window.x + window.width && sieve.tile.first >= window.y &&
           sieve.tile.first + kTileRows <= window.y + window.height;
#endif
}
