// The exact transform with a work-group of at most 32 for each tile. Its work-items take one row
// each to sift the rows, then one column each to try those that pass.

#include "common/lanes.h"
#include "image/distance/exact/near_gpu.h"
#include "image/distance/exact/sieve_gpu.h"

#define COLUMNS_PER_ITEM (kStripWidth / GROUP_SIZE)

// When more rows than this pass at once, as in the middle of a ring of sites, it pays to screen
// them all before trying any.
#define CROWD 12

// Bit i is work-item i's `condition`.
INLINE uint vote(bool condition, local int* scratch) {
#if WARP_SIZE
    return warp_ballot(condition);
#else
    if (local_index() == 0) {
        *scratch = 0;
    }
    local_barrier();
    atomic_or(scratch, (uint)condition << local_index());
    local_barrier();
    const uint votes = *scratch;
    local_barrier();
    return votes;
#endif
}

// The best so far for each pixel of one column of the tile.
typedef struct {
    Cost cost[kTileRows];
    int site[kTileRows];
} Column;

// The rows start + step * i, for each bit i of `members`.
typedef struct {
    int start;
    int step;
    uint members;
} Batch;

INLINE int column_of(int part) {
    return local_index() + part * GROUP_SIZE;
}

// The members that may challenge the pixel of the column's first turn. Unlike trying them, this
// has no step that waits for the one before.
INLINE uint screen(const Metric metric, const Strip strip, int top, const Batch batch, int column,
                   Cost best) {
    uint challengers = 0;
#pragma unroll 4
    for (int i = 0; i < GROUP_SIZE; ++i) {
        const int y = batch.start + batch.step * i;
        const SiteRow row = site_row(strip, y);
        const int gap = (row.bits == 0) & has_site(row) ? gap_outside(row, column) : 0;
        const Cost cost =
            cost_at(metric, across_of(metric, gap, y), y, top, row_in_turn(batch.step, 0));
        challengers |= (uint)challenges(cost, best) << i;
    }
    return batch.members & challengers;
}

INLINE void try_rows(const Metric metric, const Strip strip, int top, Batch batch, int column,
                     Column* best) {
    const int step = batch.step;
    const int edge = row_in_turn(step, 0);
    for (; batch.members != 0; batch.members &= batch.members - 1) {
        const int y = batch.start + step * lowest_bit(batch.members);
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
INLINE void sweep(const Metric metric, const Strip strip, const Sieve sieve, int from, int end,
                  int step, Column* best, local int* scratch) {
    const int top = sieve.tile.first;
    int start = from;
    // A barrier that may be skipped makes POCL copy all the code after it.
    do {
        const int y = start + step * local_index();
        const bool passed = step * (end - y) >= 0 && passes(metric, sieve, site_row(strip, y), y);
        const Batch sifted = {start, step, vote(passed, scratch)};
        const bool crowded =
            start != from && step * (end - start) >= GROUP_SIZE && popcount(sifted.members) > CROWD;
        for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
            const int column = min(column_of(part), strip.last);
            Batch batch = sifted;
            if (crowded) {
                batch.members = screen(metric, strip, top, batch, column,
                                       best[part].cost[row_in_turn(step, 0)]);
            }
            if (is_close(sieve.bound)) {
                try_rows(close_up(metric), strip, top, batch, column, best + part);
            } else {
                try_rows(metric, strip, top, batch, column, best + part);
            }
        }
        start += step * GROUP_SIZE;
    } while (step * (end - start) >= 0);
}

INLINE void write_column(const Metric metric, const Strip strip, const Sieve sieve, OUTPUTS,
                         int column, const Column* best) {
    const int unwrapped_x = strip.left + column - window.x;
    const int x = unwrapped_x < 0 ? unwrapped_x + metric.space.width : unwrapped_x;
    const int y = sieve.tile.first - window.y;
    if (is_plain(strip, sieve, PASS_OUTPUTS)) {
        global float* distance = ROW(distances, y) + x;
#pragma unroll
        for (int i = 0; i < kTileRows; ++i) {
            *distance = quick_distance_of(metric, best->cost[i]);
            distance += (uint)distances_layout.s1 / sizeof(float);
            if (NEAREST) {
                ROW(nearest, y + i)[x] = best->site[i];
            }
        }
    } else if (column <= strip.last && x < window.width) {
        // A copy that the loop may index, while `best` stays in registers.
        const Column copy = *best;
#pragma unroll 1
        for (int i = max(-y, 0); i < min((int)kTileRows, window.height - y); ++i) {
            write_pixel(metric, PASS_OUTPUTS, x, y + i, copy.cost[i], copy.site[i]);
        }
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
INLINE void cut_short(const Metric metric, const Strip strip, Rows tile, bool solid, OUTPUTS) {
    const Sieve sieve = {.tile = tile, .bound = 0};
    for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
        Column best;
        clear_column(metric, strip, tile, column_of(part), solid ? 0 : NO_COST, &best);
        if (HAS_NEAR_SEARCH && !solid) {
            search_near(metric.space, strip, tile.first, min(column_of(part), strip.last),
                        best.cost);
        }
        write_column(metric, strip, sieve, PASS_OUTPUTS, column_of(part), &best);
    }
}

GROUP_KERNEL void solve_tiles(SEARCH_INPUTS, int first_tile, int strip_count, OUTPUTS) {
    local int scratch[1];
    const Metric metric = {space, tables};
    const int number = get_group_id(0);
    const int index = strip_index(space, first_strip, number);
    const Strip strip = strip_at(space, bits, gaps, index);
    const Rows tile = tile_at(space, (first_tile + get_group_id(1)) * kTileRows);
    if (!is_wanted(space, wanted, index, tile)) {
        return;
    }
    const bool solid = is_solid(strip, tile);
    if (solid || (HAS_NEAR_SEARCH && has_near_sites(strip, tile))) {
        cut_short(metric, strip, tile, solid, PASS_OUTPUTS);
        return;
    }
    const Rows rows = anchored_rows(space, anchors, kAnchorRows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows, scratch);
    Column best[COLUMNS_PER_ITEM];
    for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
        clear_column(metric, strip, tile, column_of(part), NO_COST, best + part);
    }
    sweep(metric, strip, sieve, parting_row(sieve), sieve.rows.last, 1, best, scratch);
    sweep(metric, strip, sieve, parting_row(sieve) - 1, sieve.rows.first, -1, best, scratch);
    for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
        write_column(metric, strip, sieve, PASS_OUTPUTS, column_of(part), best + part);
    }
}
