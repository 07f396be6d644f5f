// The exact distance transform on a CPU, with a task for each anchor and then for each row of
// tiles. Vectors run down the rows to sift them, and then across the strip's columns to try those
// that pass.

#include "image/distance/exact/dense_cpu.h"
#include "image/distance/exact/near_cpu.h"
#include "image/distance/exact/sieve_cpu.h"

// How many rows of the tile take a row of sites before the next is asked whether it wants it.
enum { kTurnsPerCheck = 8 };

// Whether a tile is wanted within `reach` rows of the anchor at `y`.
INLINE bool is_anchor_wanted(const struct Space space, global const uint* wanted, int strip, int y,
                             int reach) {
    for (int top = batch_start(max(y - reach, 0)); top < min(y + reach, space.height);
         top += kTileRows) {
        if (is_wanted(space, wanted, strip, tile_at(space, top))) {
            return true;
        }
    }
    return false;
}

TASK_KERNEL void find_anchors(struct Space space, global const float* restrict tables,
                              global const uint* restrict bits, global const int* restrict gaps,
                              global const uint* restrict wanted, int first_strip,
                              global const int2* restrict anchors, int anchor_rows, int found_rows,
                              global int2* restrict found) {
    bits += own_plane(space);
    gaps += 2 * own_plane(space);
    found += own_anchors(space, found_rows);
    const Metric metric = {space, tables};
    const int number = get_global_id(0);
    const int index = strip_index(space, first_strip, number);
    const Strip strip = strip_at(space, bits, gaps, index);
    const Rows tile = anchor_tile(space, found_rows, get_global_id(1));
    const Rows rows = anchored_rows(space, anchors, anchor_rows, number, tile.first);
    found += (size_t)number * get_global_size(1) + get_global_id(1);
    if (!is_anchor_wanted(space, wanted, index, tile.first, found_rows)) {
        *found = (int2)(rows.first, rows.last);
        return;
    }
    const Sieve sieve = find_sieve(metric, strip, tile, rows, -1);

    int2 passed = {space.height, -1};
    for (int start = batch_start(sieve.rows.first); start <= sieve.rows.last; start += kBatchRows) {
        const uint batch = sift(metric, strip, sieve, start);
        if (batch != 0) {
            passed = (int2)(min(passed.x, start + lowest_bit(batch)), start + highest_bit(batch));
        }
    }
    *found = passed;
}

// The best so far for each pixel of the tile.
typedef struct {
    Cost cost[kTileRows][kStripWidth];
    int site[kTileRows][kStripWidth];
} Tile;

// What a row of sites offers each column.
typedef struct {
#if COST == COST_SPHERE
    float across[kStripWidth];
    float to_antipode[kStripWidth];
#else
    Across across[kStripWidth];
#endif
    int site[kStripWidth];
} Offer;

INLINE Across offered(const Offer* offer, int x) {
#if COST == COST_SPHERE
    const Across across = {offer->across[x], offer->to_antipode[x]};
    return across;
#else
    return offer->across[x];
#endif
}

INLINE void offer_column(const Metric metric, const Strip strip, const SiteRow row, int y, int x,
                         int gap, Offer* offer) {
    const Across across = across_of(metric, gap, y);
#if COST == COST_SPHERE
    offer->across[x] = across.site;
    offer->to_antipode[x] = across.antipode;
#else
    offer->across[x] = across;
#endif
    offer->site[x] = site_of(metric, strip, row, y, min(x, strip.last), gap);
}

INLINE void read_offer(const Metric metric, const Strip strip, int y, Offer* offer) {
    const SiteRow row = site_row(strip, y);
    // Most rows offer one site to the whole strip. The sphere's table is then read in order.
    const bool outside = row.bits == 0 && strip.last == kStripWidth - 1;
    if (outside && row.before + strip.last <= row.after) {
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            offer_column(metric, strip, row, y, x, row.before + x, offer);
        }
    } else if (outside && row.after + strip.last <= row.before) {
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            offer_column(metric, strip, row, y, x, row.after + kStripWidth - 1 - x, offer);
        }
    } else {
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            offer_column(metric, strip, row, y, x, vectorizable_gap_at(row, min(x, strip.last)),
                         offer);
        }
    }
}

// Returns whether any pixel wanted the row.
INLINE bool take_offer(const Metric metric, const Offer* offer, int top, int step, int y,
                       Tile* best) {
    for (int turn = 0; turn < kTileRows; turn += kTurnsPerCheck) {
        const int first = row_in_turn(step, turn);
        int wanted = 0;
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            wanted |=
                challenges(cost_at(metric, offered(offer, x), y, top, first), best->cost[first][x]);
        }
        if (!wanted) {
            return turn > 0;
        }
#if COST == COST_NARROW && !NEAREST
#pragma unroll
#endif
        for (int later = 0; later < kTurnsPerCheck; ++later) {
            const int i = first - step * later;
            VECTORIZE_COLUMNS
            for (int x = 0; x < kStripWidth; ++x) {
                keep_better(step, cost_at(metric, offered(offer, x), y, top, i), offer->site[x],
                            best->cost[i] + x, best->site[i] + x);
            }
        }
    }
    return true;
}

INLINE bool try_row(const Metric metric, const Strip strip, const Sieve sieve, int step, int y,
                    Tile* best) {
    Offer offer;
    read_offer(metric, strip, y, &offer);
    return is_short_range(sieve.bound)
               ? take_offer(for_short_range(metric), &offer, sieve.tile.first, step, y, best)
               : take_offer(metric, &offer, sieve.tile.first, step, y, best);
}

INLINE Cost worst_of(const Cost* costs) {
    Cost worst = 0;
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        worst = max(worst, costs[x]);
    }
    return worst;
}

// Sifts and tries the rows from `from` to `end`, in steps of 1 or -1.
INLINE void sweep_rows(const Metric metric, const Strip strip, const Sieve sieve, int from, int end,
                       int step, Tile* best) {
    const int top = sieve.tile.first;
    int start = batch_start(from);
    uint remaining = step > 0 ? UINT_MAX << (from - start) : (2u << (from - start)) - 1;
    for (; step * (batch_start(end) - start) >= 0;
         start += step * kBatchRows, remaining = UINT_MAX) {
        for (uint batch = sift(metric, strip, sieve, start) & remaining; batch != 0;) {
            const int bit = step > 0 ? lowest_bit(batch) : highest_bit(batch);
            const int y = start + bit;
            if (!try_row(metric, strip, sieve, step, y, best) &&
                has_gone_too_far(metric, top, step, y + step,
                                 worst_of(best->cost[row_in_turn(step, 0)]))) {
                return;
            }
            batch ^= 1u << bit;
        }
    }
}

// Where row `i` of a tile that is_plain starts among the distances.
INLINE global float* distance_row(const Strip strip, Rows tile, const Outputs out, int i) {
    return ROW(out.distances, tile.first - out.window.y + i) + (strip.left - out.window.x);
}

INLINE void write_tile(const Metric metric, const Strip strip, const Sieve sieve, const Outputs out,
                       const Tile* best) {
    const int y = sieve.tile.first - out.window.y;
    int left = strip.left - out.window.x;
    if (is_plain(strip, sieve, out)) {
        for (int i = 0; i < kTileRows; ++i) {
            global float* row = distance_row(strip, sieve.tile, out, i);
            VECTORIZE_COLUMNS
            for (int x = 0; x < kStripWidth; ++x) {
                row[x] = quick_distance_of(metric, best->cost[i][x]);
            }
        }
        for (int i = 0; NEAREST && i < kTileRows; ++i) {
            VECTORIZE_COLUMNS
            for (int x = 0; x < kStripWidth; ++x) {
                ROW(out.nearest, y + i)[left + x] = best->site[i][x];
            }
        }
        return;
    }
    // A window that goes round the edge may meet the strip twice.
    for (; left < out.window.width; left += metric.space.width) {
        for (int i = max(-y, 0); i < min((int)kTileRows, out.window.height - y); ++i) {
            for (int x = max(-left, 0); x < min(strip.last + 1, out.window.width - left); ++x) {
                write_pixel(metric, out, left + x, y + i, best->cost[i][x],
                            NEAREST ? best->site[i][x] : 0);
            }
        }
    }
}

// Asks for the tile's lines of the output, and the next strip's words, so that they arrive while
// the tile is being solved.
INLINE void prefetch_tile(const struct Space space, const Strip strip, Rows tile,
                          const Outputs out) {
    if (strip.left + kStripWidth < space.width) {
#pragma unroll
        for (int offset = -kBatchRows; offset <= kBatchRows; offset += kBatchRows) {
            const int next =
                strip.start + space.strip_pitch + clamp(tile.first + offset, 0, space.height - 1);
            prefetch_for_reading(strip.bits + next);
            prefetch_for_reading(strip.before + next);
            prefetch_for_reading(strip.after + next);
        }
    }
    const int x = clamp(strip.left - out.window.x, 0, out.window.width - 1);
    for (int y = max(tile.first - out.window.y, 0);
         y <= min(tile.last - out.window.y, out.window.height - 1); ++y) {
        prefetch_for_writing(ROW(out.distances, y) + x);
        prefetch_for_writing(ROW(out.distances, y) +
                             min(x + kStripWidth / 2, out.window.width - 1));
    }
}

INLINE void clear_tile(const Metric metric, const Strip strip, Rows tile, Cost cost, Tile* best) {
    for (int i = 0; i < kTileRows; ++i) {
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            best->cost[i][x] = cost;
            if (NEAREST) {
                best->site[i][x] = own_index(metric, strip, x, tile.first + i);
            }
        }
    }
}

// What a tile tells the next one. It only saves time.
typedef struct {
    int rival_y; // as the guess of find_sieve
    Cost worst;  // about its greatest cost
} Hint;

// Tries the short cuts that a tile beside one of costs up to `worst` may take. Returns its own
// greatest cost if that wrote it, else -1.
INLINE int take_short_cut(const Metric metric, const Strip strip, Rows tile, Rows rows, Cost worst,
                          global const struct NearTables* tables, const Outputs out) {
    const Sieve sieve = {.tile = tile, .bound = 0};
    if (!kHasNearSearch || !is_plain(strip, sieve, out)) {
        return -1;
    }
    if (worst < kDenseLimit) {
        DenseTile best;
        const int greatest = search_dense(tables, strip, metric.space.height, tile.first, &best);
        if (greatest < kDenseLimit) {
            for (int i = 0; i < kTileRows; ++i) {
                global float* row = distance_row(strip, tile, out, i);
                VECTORIZE_COLUMNS
                for (int x = 0; x < kStripWidth; ++x) {
                    row[x] = quick_distance_of(metric, best.rows[i][x]);
                }
            }
            return greatest;
        }
    }
    if (worst < kNearLimit) {
        NearTile best;
        const int greatest = search_near(tables, strip, tile.first, rows, &best);
        if (greatest < kNearLimit) {
            for (int i = 0; i < kTileRows; ++i) {
                global float* row = distance_row(strip, tile, out, i);
                VECTORIZE_COLUMNS
                for (int x = 0; x < kStripWidth; ++x) {
                    row[x] = quick_distance_of(metric, best.rows[i].columns[x]);
                }
            }
            return greatest;
        }
    }
    return -1;
}

INLINE Hint solve_tile(const Metric metric, const Strip strip, Rows tile, Rows rows, Hint hint,
                       global const struct NearTables* near_tables, const Outputs out) {
    prefetch_tile(metric.space, strip, tile, out);
    const bool solid = is_solid(strip, tile);
    const int worst =
        solid ? -1 : take_short_cut(metric, strip, tile, rows, hint.worst, near_tables, out);
    if (worst >= 0) {
        const Hint next = {-1, worst};
        return next;
    }
    Tile best;
    clear_tile(metric, strip, tile, solid ? 0 : kNoCost, &best);
    Sieve sieve = {.tile = tile, .rival_y = tile.first, .bound = 0};
    if (!solid) {
        sieve = find_sieve(metric, strip, tile, rows, hint.rival_y);
        sweep_rows(metric, strip, sieve, parting_row(sieve), sieve.rows.last, 1, &best);
        sweep_rows(metric, strip, sieve, parting_row(sieve) - 1, sieve.rows.first, -1, &best);
    }
    write_tile(metric, strip, sieve, out, &best);
    // What follows a solid region is seldom dense.
    const Hint next = {sieve.rival_y, max(sieve.bound, (Cost)kDenseLimit)};
    return next;
}

// A task takes kStripsPerTask tiles of one row.
TASK_KERNEL void solve_tiles(struct Space space, global const float* restrict tables,
                             global const uint* restrict bits, global const int* restrict gaps,
                             global const uint* restrict wanted, int first_strip,
                             global const int2* restrict anchors, int anchor_rows, int first_tile,
                             int strip_count, struct Window window, IMAGE(float, distances),
                             IMAGE(long, squared), IMAGE(int, nearest),
                             global const struct NearTables* restrict near_tables) {
    bits += own_plane(space);
    gaps += 2 * own_plane(space);
    SKIP_PICTURES(distances, own_picture(), window.height);
    SKIP_PICTURES(squared, own_picture(), window.height);
    SKIP_PICTURES(nearest, own_picture(), window.height);
    const Metric metric = {space, tables};
    const Outputs out = {window, PASS_IMAGE(distances), PASS_IMAGE(squared), PASS_IMAGE(nearest)};
    const Rows tile = tile_at(space, (first_tile + get_global_id(1)) * kTileRows);
    const int first = get_global_id(0) * kStripsPerTask;
    Hint hint = {-1, 0};
    for (int number = first; number < min(first + kStripsPerTask, strip_count); ++number) {
        const int index = strip_index(space, first_strip, number);
        if (is_wanted(space, wanted, index, tile)) {
            const Rows rows = anchored_rows(space, anchors, kAnchorRows, number, tile.first);
            hint = solve_tile(metric, strip_at(space, bits, gaps, index), tile, rows, hint,
                              near_tables, out);
        }
    }
}
