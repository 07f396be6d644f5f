// The exact distance transform, as far as both shapes share it. The kernel solve_tiles gives every
// pixel of a tile its nearest site.
//
// Each row offers a pixel one site, so a tile could try every row. Three things cut that to a few
// rows, and none changes the result:
// - Down a column the best row never decreases. Anchors, which are tiles of one row, therefore
//   bound the rows for the tiles between them. The kernel find_anchors solves those first.
// - The site nearest to the tile's middle is the rival. The sieve drops a row if the rival is
//   nearer to every pixel of the tile.
// - Rows are tried outward from the rival's. Each then takes a column's pixels from the far end of
//   the tile or not at all, and the search ends once rows are further away than what it has found.
//
// Among near sites most rows would pass. dense_cpu.h, near_cpu.h and near_gpu.h do without a rival.
#pragma once

#include "image/distance/output.h"

// Whether tiles among near sites may take a short cut, which finds only squared pixels.
enum { kHasNearSearch = NEAREST ? false : COST == COST_NARROW };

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

// Where the anchors of the group's picture start, in a batch.
INLINE size_t own_anchors(const struct Space space, int anchor_rows) {
    return own_picture() * space.strips * anchor_count(space, anchor_rows);
}

// The rows that can be best for a tile that starts at `y`. `anchors` holds, by strip, the first and
// last row that can be best at every `anchor_rows`th row. It is null if there are none.
INLINE Rows anchored_rows(const struct Space space, global const int2* anchors, int anchor_rows,
                          int strip_number, int y) {
    Rows rows = {0, space.height - 1};
    if (anchors) {
        anchors += own_anchors(space, anchor_rows);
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

// A strip's words for the rows of a tile, which are aligned like the vector.
INLINE uint16 tile_words(global const uint* strip_words, Rows tile) {
    return *(global const uint16*)(strip_words + tile.first);
}

// `wanted` is null, or a plane of bits with at least one in every tile that is to be written.
INLINE bool is_wanted(const struct Space space, global const uint* wanted, int strip, Rows tile) {
    return !wanted || any(tile_words(wanted + word_index(space, strip, 0), tile) != 0);
}

// Whether every pixel of the tile is a site, as in the background of most masks.
INLINE bool is_solid(const Strip strip, Rows tile) {
    const uint16 words = tile_words(strip.bits + strip.start, tile);
    const uint8 eight = words.lo & words.hi;
    const uint4 four = eight.lo & eight.hi;
    return (four.x & four.y & four.z & four.w) == UINT_MAX;
}

INLINE int middle_of(Rows tile) {
    return (tile.first + tile.last + 1) / 2;
}

// About how near row `y` comes to the strip's middle column at `middle_y`; INT_MAX if it has no
// site. A site within the strip is only placed in its inner or its outer half.
INLINE int rank_of_row(const Metric metric, const SiteRow row, int y, int middle_y) {
    const uint inner_half = 0x00ffff00;
    const int inside = (row.bits & inner_half) != 0 ? kStripWidth / 8 : kStripWidth * 3 / 8;
    const int outside = gap_outside(row, row.last / 2);
    const int gap = row.bits != 0 ? inside : outside;
    const int rank =
        rank_of(cost_between(for_short_range(metric), gap < kNoGap ? gap : 0, y, middle_y));
    return rank | (gap < kNoGap ? 0 : INT_MAX);
}

// Those of `rows` that could come nearer to the middle than row `y`; all, if that is negative.
INLINE Rows rows_nearer_than(const Metric metric, const Strip strip, Rows rows, int y,
                             int middle_y) {
    if (y < 0) {
        return rows;
    }
    const int gap = gap_at(site_row(strip, y), strip.last / 2);
    const Rows near =
        rows_around(middle_y, reach_of(metric, cost_between(metric, gap, y, middle_y)));
    const Rows with_y = {min(near.first, y), max(near.last, y)};
    return overlap(rows, with_y);
}

// What tells the rows that a tile must try from those that it need not.
typedef struct {
    Rows tile;
    Rows rows; // nothing outside these can match the rival
    int rival_y;
    Rival rival;
    Cost bound; // about the rival's greatest cost in the tile
} Sieve;

// `rival_y` is negative if there is no site.
INLINE Sieve sieve_of(const Metric metric, const Strip strip, Rows tile, Rows rows, int rival_y) {
    Sieve sieve = {tile, {0, -1}, rival_y, {0, 0, 0, 0}, kNoCost};
    if (rival_y < 0) {
        return sieve;
    }
    const int middle = strip.last / 2;
    const SiteRow row = site_row(strip, rival_y);
    const int gap = gap_at(row, middle);
    const int column = is_site_on_left(row, middle, gap) ? middle - gap : middle + gap;
    const int first_gap = abs(column);
    const int last_gap = abs(column - strip.last);
    sieve.rival = rival_of(metric, tile, first_gap, last_gap, rival_y);

    const int half_turn = metric.space.period != 0 ? metric.space.period / 2 : kNoGap;
    const int widest_gap = min(max(first_gap, last_gap), half_turn);
    const Cost at_top = cost_between(metric, widest_gap, rival_y, tile.first);
    const Cost at_bottom = cost_between(metric, widest_gap, rival_y, tile.last);
    const Rows reached = {tile.first - reach_of(metric, at_top),
                          tile.last + reach_of(metric, at_bottom)};
    sieve.rows = overlap(rows, reached);
    sieve.bound = max(at_top, at_bottom);
    return sieve;
}

INLINE bool passes(const Metric metric, const Sieve sieve, const SiteRow row, int y) {
    const bool outside = (row.bits == 0) & has_site(row);
    const int first_gap = outside ? gap_outside(row, 0) : 0;
    const int last_gap = outside ? gap_outside(row, row.last) : 0;
    const bool matches = may_match(metric, sieve.rival, sieve.tile, first_gap, last_gap, y);
    return has_site(row) & matches;
}

// The first row of the downward search. The upward one starts just above it.
INLINE int parting_row(const Sieve sieve) {
    return min(max(sieve.rival_y, sieve.rows.first), sieve.rows.last + 1);
}

// The tile's rows in the order in which a search that goes `step` (1 or -1) can take them.
INLINE int row_in_turn(int step, int turn) {
    return step > 0 ? kTileRows - 1 - turn : turn;
}

// Whether row `y`, and all further on, are too far from a column whose pixel of the first turn has
// a site at `best`.
INLINE bool has_gone_too_far(const Metric metric, int top, int step, int y, Cost best) {
    return out_of_reach(metric, max(step * (y - top - row_in_turn(step, 0)), 0), best);
}

// The index of a pixel of the strip. That of one in the padding means nothing.
INLINE int own_index(const Metric metric, const Strip strip, int column, int y) {
    return NEAREST ? (uint)y * metric.space.width + strip.left + column : 0;
}

// The index of the site that row `y` offers a column, `gap` away. Of two, it is the lower.
INLINE int site_of(const Metric metric, const Strip strip, const SiteRow row, int y, int column,
                   int gap) {
    if (!NEAREST) {
        return 0;
    }
    const struct Space space = metric.space;
    const int x = strip.left + column;
    const int left = x - gap + (x < gap ? space.period : 0);
    const int right = x + gap - (x + gap >= space.width ? space.period : 0);
    return y * space.width + min(is_site_on_left(row, column, gap) ? left : space.width,
                                 is_site_on_right(row, column, gap) ? right : space.width);
}

// Keeps the better of two sites. Of equals that is the one in the lower row: the new one in an
// upward search.
INLINE void keep_better(int step, Cost cost, int site, Cost* best, int* best_site) {
#if NEAREST
    const int better = -(int)(step > 0 ? cost < *best : cost <= *best);
    *best_site = (site & better) | (*best_site & ~better);
#endif
    *best = min(*best, cost);
}

// Whether the whole tile is written, and with nothing but quick distances and sites.
INLINE bool is_plain(const Strip strip, const Sieve sieve, const Outputs out) {
    return is_quick(sieve.bound) && !out.squared && !out.window.interior &&
           strip.last == kStripWidth - 1 && strip.left >= out.window.x &&
           strip.left + kStripWidth <= out.window.x + out.window.width &&
           sieve.tile.first >= out.window.y &&
           sieve.tile.first + kTileRows <= out.window.y + out.window.height;
}
