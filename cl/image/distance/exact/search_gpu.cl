// The exact distance transform on a GPU, with a work-group of at most kStripWidth work-items for
// each tile. They take one row each to sift the rows, then one column each to try those that pass.

#include "common/collectives.h"
#include "image/distance/exact/near_gpu.h"
#include "image/distance/exact/sieve_gpu.h"

enum { kColumnsPerItem = kStripWidth / GROUP_SIZE };

// When more rows than this pass at once, as in the middle of a ring of sites, it pays to
// screen them all before trying any.
enum { kMostUnscreenedRows = 12 };

// The best so far for each pixel of one column of the tile.
typedef struct {
    Cost cost[kTileRows];
    int site[kTileRows];
} Column;

// The rows start + step * i, for each bit i of `chosen`.
typedef struct {
    int start;
    int step;
    uint chosen;
} Batch;

INLINE int column_of(int part) {
    return local_index() + part * GROUP_SIZE;
}

// The rows of a batch that may challenge the pixel of the column's first turn. Unlike trying them,
// this has no step that waits for the one before.
INLINE uint screen_rows(const Metric metric, const Strip strip, int top, const Batch batch,
                        int column, Cost best) {
    uint challengers = 0;
#pragma unroll 4
    for (int i = 0; i < GROUP_SIZE; ++i) {
        const int y = batch.start + batch.step * i;
        const SiteRow row = site_row(strip, y);
        const bool outside = (row.bits == 0) & has_site(row);
        const int gap = outside ? gap_outside(row, column) : 0;
        const Cost cost =
            cost_at(metric, across_of(metric, gap, y), y, top, row_in_turn(batch.step, 0));
        challengers |= (uint)challenges(cost, best) << i;
    }
    return batch.chosen & challengers;
}

INLINE void try_rows(const Metric metric, const Strip strip, int top, Batch batch, int column,
                     Column* best) {
    const int step = batch.step;
    const int edge = row_in_turn(step, 0);
    for (; batch.chosen != 0; batch.chosen &= batch.chosen - 1) {
        const int y = batch.start + step * lowest_bit(batch.chosen);
        const SiteRow row = site_row(strip, y);
        const int gap = gap_at(row, column);
        const Across across = across_of(metric, gap, y);
        if (challenges(cost_at(metric, across, y, top, edge), best->cost[edge])) {
            const int site = site_of(metric, strip, row, y, column, gap);
#pragma unroll
            for (int i = 0; i < kTileRows; ++i) {
                keep_better(step, cost_at(metric, across, y, top, i), site, best->cost + i,
                            best->site + i);
            }
        } else if (has_gone_too_far(metric, top, step, y + step, best->cost[edge])) {
            return;
        }
    }
}

// Sifts and tries the rows from `from` to `end`, in steps of 1 or -1.
INLINE void sweep_rows(const Metric metric, const Strip strip, const Sieve sieve, int from, int end,
                       int step, Column* best, local int* scratch) {
    const int top = sieve.tile.first;
    int start = from;
    // A barrier that may be skipped makes POCL copy all the code after it.
    do {
        const int y = start + step * local_index();
        const bool passed = step * (end - y) >= 0 && passes(metric, sieve, site_row(strip, y), y);
        const Batch sifted = {start, step, group_ballot(passed, scratch)};
        const bool needs_screening = start != from && step * (end - start) >= GROUP_SIZE &&
                                     popcount(sifted.chosen) > kMostUnscreenedRows;
        for (int part = 0; part < kColumnsPerItem; ++part) {
            const int column = min(column_of(part), strip.last);
            Batch batch = sifted;
            if (needs_screening) {
                batch.chosen = screen_rows(metric, strip, top, batch, column,
                                           best[part].cost[row_in_turn(step, 0)]);
            }
            if (is_short_range(sieve.bound)) {
                try_rows(for_short_range(metric), strip, top, batch, column, best + part);
            } else {
                try_rows(metric, strip, top, batch, column, best + part);
            }
        }
        start += step * GROUP_SIZE;
    } while (step * (end - start) >= 0);
}

// A loop that stays rolled, over a copy, so that the caller's column can be in registers.
INLINE void write_pixels(const Metric metric, const Outputs out, int x, int y, Column column) {
#if SLOW_SCRATCH
    // Moving the rows up needs no index, so the copy is in registers too. POCL 3.1 miscompiles it.
#pragma unroll 1
    for (int row = y; row < min(y + kTileRows, out.window.height); ++row) {
        if (row >= 0) {
            write_pixel(metric, out, x, row, column.cost[0], column.site[0]);
        }
#pragma unroll
        for (int i = 1; i < kTileRows; ++i) {
            column.cost[i - 1] = column.cost[i];
            column.site[i - 1] = column.site[i];
        }
    }
#else
#pragma unroll 1
    for (int i = max(-y, 0); i < min((int)kTileRows, out.window.height - y); ++i) {
        write_pixel(metric, out, x, y + i, column.cost[i], column.site[i]);
    }
#endif
}

INLINE void write_column(const Metric metric, const Strip strip, const Sieve sieve,
                         const Outputs out, int column, const Column* best) {
    const int unwrapped_x = strip.left + column - out.window.x;
    const int x = unwrapped_x < 0 ? unwrapped_x + metric.space.width : unwrapped_x;
    const int y = sieve.tile.first - out.window.y;
    if (is_plain(strip, sieve, out)) {
        global float* distance = ROW(out.distances, y) + x;
#pragma unroll
        for (int i = 0; i < kTileRows; ++i) {
            *distance = quick_distance_of(metric, best->cost[i]);
            distance += (uint)out.distances_layout.s1 / sizeof(float);
            if (NEAREST) {
                ROW(out.nearest, y + i)[x] = best->site[i];
            }
        }
    } else if (column <= strip.last && x < out.window.width) {
        write_pixels(metric, out, x, y, *best);
    }
}

INLINE void clear_column(const Metric metric, const Strip strip, Rows tile, int column, Cost cost,
                         Column* best) {
#pragma unroll
    for (int i = 0; i < kTileRows; ++i) {
        best->cost[i] = cost;
        best->site[i] = own_index(metric, strip, column, tile.first + i);
    }
}

// For a tile that is solid, or has near sites. Its columns need nothing from each other.
INLINE void take_short_cut(const Metric metric, const Strip strip, Rows tile, bool solid,
                           const Outputs out) {
    const Sieve sieve = {.tile = tile, .bound = 0};
    for (int part = 0; part < kColumnsPerItem; ++part) {
        Column best;
        clear_column(metric, strip, tile, column_of(part), solid ? 0 : kNoCost, &best);
        if (kHasNearSearch && !solid) {
            search_near(metric.space, strip, tile.first, min(column_of(part), strip.last),
                        best.cost);
        }
        write_column(metric, strip, sieve, out, column_of(part), &best);
    }
}

GROUP_KERNEL void solve_tiles(struct Space space, global const float* restrict tables,
                              global const uint* restrict bits, global const int* restrict gaps,
                              global const uint* restrict wanted, int first_strip,
                              global const int2* restrict anchors, int anchor_rows, int first_tile,
                              int strip_count, struct Window window, IMAGE(float, distances),
                              IMAGE(long, squared), IMAGE(int, nearest)) {
    local int scratch[1];
    bits += own_plane(space);
    gaps += 2 * own_plane(space);
    SKIP_PICTURES(distances, own_picture(), window.height);
    SKIP_PICTURES(squared, own_picture(), window.height);
    SKIP_PICTURES(nearest, own_picture(), window.height);
    const Metric metric = {space, tables};
    const Outputs out = {window, PASS_IMAGE(distances), PASS_IMAGE(squared), PASS_IMAGE(nearest)};
    const int number = get_group_id(0);
    const int index = strip_index(space, first_strip, number);
    const Strip strip = strip_at(space, bits, gaps, index);
    const Rows tile = tile_at(space, (first_tile + get_group_id(1)) * kTileRows);
    if (!is_wanted(space, wanted, index, tile)) {
        return;
    }
    const bool solid = is_solid(strip, tile);
    if (solid || (kHasNearSearch && has_near_sites(strip, tile))) {
        take_short_cut(metric, strip, tile, solid, out);
        return;
    }
    const Rows rows = anchored_rows(space, anchors, kAnchorRows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows, scratch);
    Column best[kColumnsPerItem];
    for (int part = 0; part < kColumnsPerItem; ++part) {
        clear_column(metric, strip, tile, column_of(part), kNoCost, best + part);
    }
    sweep_rows(metric, strip, sieve, parting_row(sieve), sieve.rows.last, 1, best, scratch);
    sweep_rows(metric, strip, sieve, parting_row(sieve) - 1, sieve.rows.first, -1, best, scratch);
    for (int part = 0; part < kColumnsPerItem; ++part) {
        write_column(metric, strip, sieve, out, column_of(part), best + part);
    }
}
