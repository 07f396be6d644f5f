// The exact transform with one work-item for a row of tiles. Vectors run down the rows to sift
// them, and then across the strip's columns to try those that pass.
//
// Rows are taken in whole batches. The extra ones do no harm: they hold true sites, or none.

#define VECTORIZED
#include "common/lanes.h"
#include "voronoi/search.h"

// The planes of words are padded to whole batches.
#define BATCH kTileRows

// How many rows of the tile take a row of sites before the next is asked whether it wants it.
#define TURNS_PER_CHECK 8

// Loops that become straight vector code, and so share their arithmetic with the other shape.
#define FOR_BATCH(i)                                                                               \
    _Pragma(                                                                                       \
        "clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(2)") for (int i = \
                                                                                               0;  \
                                                                                           i <     \
                                                                                           BATCH;  \
                                                                                           ++i)
#define FOR_COLUMNS(x)                                                                             \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(4)") for (    \
        int x = 0; x < kStripWidth; ++x)

INLINE int batch_start(int y) {
    return y & -BATCH;
}

INLINE int highest_bit(uint bits) {
    return 31 - (int)clz(bits);
}

INLINE int least(int16 values) {
    const int8 eight = min(values.lo, values.hi);
    const int4 four = min(eight.lo, eight.hi);
    const int2 two = min(four.lo, four.hi);
    return min(two.x, two.y);
}

// The row of `rows` that comes nearest to the middle, or -1.
INLINE int nearest_row(const Metric metric, const Strip strip, Rows rows, int middle_y) {
    int16 best = INT_MAX;
    int16 best_start = 0;
    for (int start = batch_start(rows.first); start <= rows.last; start += BATCH) {
        int ranks[BATCH];
        FOR_BATCH(i) {
            ranks[i] = rank_of_row(metric, site_row(strip, start + i), start + i, middle_y);
        }
        best_start = vload16(0, ranks) < best ? start : best_start;
        best = min(best, vload16(0, ranks));
    }
    const int16 best_y = best_start + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const int winner = least(best);
    return winner == INT_MAX ? -1 : least(best == winner ? best_y : INT_MAX);
}

// `guess` is a row with a site that may be near, or -1.
INLINE Sieve find_sieve(const Metric metric, const Strip strip, Rows tile, Rows rows, int guess) {
    const int middle_y = middle_of(tile);
    const Rows glance = {batch_start(middle_y), batch_start(middle_y) + BATCH - 1};
    int rival_y = nearest_row(metric, strip, glance, middle_y);
    Rows nearer = rows_nearer_than(metric, strip, rows, rival_y, middle_y);
    if (nearer.first < glance.first || nearer.last > glance.last) {
        nearer = overlap(nearer, rows_nearer_than(metric, strip, rows, guess, middle_y));
        const int found = nearest_row(metric, strip, nearer, middle_y);
        rival_y = found >= 0 ? found : max(rival_y, guess);
    }
    return sieve_of(metric, strip, tile, rows, rival_y);
}

// Bit i is set if row start + i passes.
INLINE uint sift(const Metric metric, const Strip strip, const Sieve sieve, int start) {
    int flags[BATCH];
    FOR_BATCH(i) {
        flags[i] = -(int)passes(metric, sieve, site_row(strip, start + i), start + i);
    }
    return lane_bits8(vload8(0, flags)) | lane_bits8(vload8(1, flags)) << 8;
}

TASK_KERNEL void find_anchors(SEARCH_INPUTS, int found_rows, global int2* restrict found) {
    const Metric metric = {space, tables};
    const int number = get_global_id(0);
    const Strip strip = strip_at(space, bits, gaps, strip_index(space, first_strip, number));
    const Rows tile = anchor_tile(space, found_rows, get_global_id(1));
    const Rows rows = anchored_rows(space, anchors, anchor_rows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows, -1);

    int2 passed = {space.height, -1};
    for (int start = batch_start(sieve.rows.first); start <= sieve.rows.last; start += BATCH) {
        const uint batch = sift(metric, strip, sieve, start);
        if (batch != 0) {
            passed = (int2)(min(passed.x, start + lowest_bit(batch)), start + highest_bit(batch));
        }
    }
    found[(size_t)number * get_global_size(1) + get_global_id(1)] = passed;
}

// The best so far for each pixel of the tile.
typedef struct {
    Cost cost[kTileRows][kStripWidth];
    int site[kTileRows][kStripWidth];
} Tile;

// Returns whether any pixel wanted the row.
INLINE bool try_row(const Metric metric, const Strip strip, int top, int step, int y, Tile* best) {
    const SiteRow row = site_row(strip, y);
    Across across[kStripWidth];
    int site[kStripWidth];
    FOR_COLUMNS(x) {
        const int column = min(x, strip.last);
        const int gap = gap_at(row, column);
        across[x] = across_of(metric, gap, y);
        site[x] = site_of(metric, strip, row, y, column, gap);
    }
    for (int turn = 0; turn < kTileRows; turn += TURNS_PER_CHECK) {
        const int first = row_in_turn(step, turn);
        int wanted = 0;
        FOR_COLUMNS(x) {
            wanted |= challenges(cost_at(metric, across[x], y, top, first), best->cost[first][x]);
        }
        if (!wanted) {
            return turn > 0;
        }
#if COST == COST_NARROW && !NEAREST
#pragma unroll
#endif
        for (int later = 0; later < TURNS_PER_CHECK; ++later) {
            const int i = first - step * later;
            FOR_COLUMNS(x) {
                keep_better(step, cost_at(metric, across[x], y, top, i), site[x], best->cost[i] + x,
                            best->site[i] + x);
            }
        }
    }
    return true;
}

INLINE Cost worst_of(const Cost* costs) {
    Cost worst = 0;
    FOR_COLUMNS(x) {
        worst = max(worst, costs[x]);
    }
    return worst;
}

// Sifts and tries the rows from `from` to `end`, in steps of 1 or -1.
INLINE void sweep(const Metric metric, const Strip strip, const Sieve sieve, int from, int end,
                  int step, Tile* best) {
    const int top = sieve.tile.first;
    int start = batch_start(from);
    uint remaining = step > 0 ? UINT_MAX << (from - start) : (2u << (from - start)) - 1;
    for (; step * (batch_start(end) - start) >= 0; start += step * BATCH, remaining = UINT_MAX) {
        for (uint batch = sift(metric, strip, sieve, start) & remaining; batch != 0;) {
            const int bit = step > 0 ? lowest_bit(batch) : highest_bit(batch);
            const int y = start + bit;
            if (!try_row(metric, strip, top, step, y, best) &&
                has_gone_too_far(metric, top, step, y + step,
                                 worst_of(best->cost[row_in_turn(step, 0)]))) {
                return;
            }
            batch ^= 1u << bit;
        }
    }
}

INLINE void write_tile(const Metric metric, const Strip strip, const Sieve sieve, OUTPUTS,
                       const Tile* best) {
    const int y = sieve.tile.first - window.y;
    int left = strip.left - window.x;
    if (is_plain(strip, sieve, PASS_OUTPUTS)) {
        for (int i = 0; i < kTileRows; ++i) {
            FOR_COLUMNS(x) {
                ROW(distances, y + i)[left + x] = quick_distance_of(metric, best->cost[i][x]);
                if (NEAREST) {
                    ROW(nearest, y + i)[left + x] = best->site[i][x];
                }
            }
        }
        return;
    }
    // A window that goes round the edge may meet the strip twice.
    for (; left < window.width; left += metric.space.width) {
        for (int i = max(-y, 0); i < min((int)kTileRows, window.height - y); ++i) {
            for (int x = max(-left, 0); x < min(strip.last + 1, window.width - left); ++x) {
                write_pixel(metric, PASS_OUTPUTS, left + x, y + i, best->cost[i][x],
                            NEAREST ? best->site[i][x] : 0);
            }
        }
    }
}

// Asks for the tile's lines of the output, and the next strip's words, so that they arrive while
// the tile is being solved.
INLINE void prefetch_tile(const struct Space space, const Strip strip, Rows tile, OUTPUTS) {
    if (strip.left + kStripWidth < space.width) {
        const int next = strip.start + space.strip_pitch + tile.first;
        PREFETCH_FOR_WRITING(strip.bits + next);
        PREFETCH_FOR_WRITING(strip.before + next);
        PREFETCH_FOR_WRITING(strip.after + next);
    }
    const int x = clamp(strip.left - window.x, 0, window.width - 1);
    for (int y = max(tile.first - window.y, 0); y <= min(tile.last - window.y, window.height - 1);
         ++y) {
        PREFETCH_FOR_WRITING(ROW(distances, y) + x);
        PREFETCH_FOR_WRITING(ROW(distances, y) + min(x + kStripWidth / 2, window.width - 1));
    }
}

// `guess` is as for find_sieve. Returns one for the next tile.
INLINE int solve_tile(const Metric metric, const Strip strip, Rows tile, Rows rows, int guess,
                      OUTPUTS) {
    prefetch_tile(metric.space, strip, tile, PASS_OUTPUTS);
    const bool solid = is_solid(strip, tile);
    Tile best;
    for (int i = 0; i < kTileRows; ++i) {
        FOR_COLUMNS(x) {
            best.cost[i][x] = solid ? 0 : NO_COST;
            if (NEAREST) {
                best.site[i][x] = own_index(metric, strip, x, tile.first + i);
            }
        }
    }
    Sieve sieve = {.tile = tile, .rival_y = tile.first, .bound = 0};
    if (!solid) {
        sieve = find_sieve(metric, strip, tile, rows, guess);
        sweep(metric, strip, sieve, parting_row(sieve), sieve.rows.last, 1, &best);
        sweep(metric, strip, sieve, parting_row(sieve) - 1, sieve.rows.first, -1, &best);
    }
    write_tile(metric, strip, sieve, PASS_OUTPUTS, &best);
    return sieve.rival_y;
}

// A work-item takes kStripsPerTask tiles of one row.
TASK_KERNEL void solve_tiles(SEARCH_INPUTS, TILE_INPUTS, OUTPUTS) {
    const Metric metric = {space, tables};
    const Rows tile = tile_at(space, (first_tile + get_global_id(1)) * kTileRows);
    const int first = get_global_id(0) * kStripsPerTask;
    int guess = -1;
    for (int number = first; number < min(first + kStripsPerTask, strip_count); ++number) {
        const int index = strip_index(space, first_strip, number);
        if (is_wanted(space, wanted, index, tile)) {
            const Rows rows = anchored_rows(space, anchors, kAnchorRows, number, tile.first);
            guess = solve_tile(metric, strip_at(space, bits, gaps, index), tile, rows, guess,
                               PASS_OUTPUTS);
        }
    }
}
