// The exact transform with one work-item for a block of tiles. Vectors run down the rows to sift
// them, and then across the strip's columns to try those that pass.
//
// Rows are taken in whole batches. The extra ones do no harm: they hold true sites, or none.

#define VECTORIZED
#include "voronoi/search.h"

// The planes of words are padded to whole batches.
#define BATCH kTileRows

// A loop that becomes vector code, and so shares its arithmetic with the other shape.
#define FOR_LANES(lane, count)                                                                     \
    _Pragma("clang loop unroll(disable) vectorize_width(16)") for (int lane = 0; lane < count;     \
                                                                   ++lane)

INLINE int batch_start(int y) {
    return y & -BATCH;
}

INLINE int least(const int* values) {
    const int8 eight = min(vload8(0, values), vload8(1, values));
    const int4 four = min(eight.lo, eight.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

// Bit i is set where flag i is -1.
INLINE uint flags_to_bits(const int* flags) {
    const int8 places = (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int8 eight = (vload8(0, flags) & places) | (vload8(1, flags) & places << 8);
    const int4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
}

// The row of `rows` that comes nearest to the middle, or -1.
INLINE int nearest_row(const Metric metric, const Strip strip, Rows rows, int middle_y) {
    int best[BATCH];
    int best_y[BATCH];
    vstore16((int16)INT_MAX, 0, best);
    vstore16((int16)INT_MAX, 0, best_y);
    for (int start = batch_start(rows.first); start <= rows.last; start += BATCH) {
        FOR_LANES(i, BATCH) {
            const int rank = rank_of_row(metric, strip, start + i, middle_y);
            best_y[i] = rank < best[i] ? start + i : best_y[i];
            best[i] = min(best[i], rank);
        }
    }
    const int winner = least(best);
    vstore16(vload16(0, best) == winner ? vload16(0, best_y) : INT_MAX, 0, best_y);
    return winner == INT_MAX ? -1 : least(best_y);
}

INLINE Sieve find_sieve(const Metric metric, const Strip strip, Rows tile, Rows rows) {
    const int middle_y = middle_of(tile);
    const Rows glance = {batch_start(middle_y), batch_start(middle_y) + BATCH - 1};
    Rows looked = overlap(rows, glance);
    int rival_y = -1;
    for (int look = 0; look < 2; ++look) {
        rival_y = nearest_row(metric, strip, looked, middle_y);
        looked =
            rival_y < 0 ? rows : overlap(rows, rows_within_reach(metric, strip, rival_y, middle_y));
        if (looked.first >= glance.first && looked.last <= glance.last) {
            break;
        }
    }
    return sieve_of(metric, strip, tile, rows, rival_y);
}

// Bit i is set if row start + i passes.
INLINE uint sift(const Metric metric, const Strip strip, const Sieve sieve, int start) {
    int flags[BATCH];
    FOR_LANES(i, BATCH) {
        flags[i] = -(int)passes(metric, strip, sieve, start + i);
    }
    return flags_to_bits(flags);
}

TASK_KERNEL void find_anchors(SEARCH_INPUTS, int found_rows, global int2* restrict found) {
    const Metric metric = {space, tables};
    const int number = get_global_id(0);
    const Strip strip = strip_at(space, bits, gaps, strip_index(space, first_strip, number));
    const Rows tile = anchor_tile(space, found_rows, get_global_id(1));
    const Rows rows = anchored_rows(space, anchors, anchor_rows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows);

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
    int y[kTileRows][kStripWidth];
} Tile;

INLINE void try_row(const Metric metric, const Strip strip, int top, int y, Tile* best) {
    const SiteRow row = site_row(strip, y);
    Across across[kStripWidth];
    if (row.bits == 0) {
        FOR_LANES(x, kStripWidth) {
            across[x] = across_of(metric, gap_outside(row, min(x, strip.last)), y);
        }
    } else {
        FOR_LANES(x, kStripWidth) {
            across[x] = across_of(metric, gap_at(row, min(x, strip.last)), y);
        }
    }
    for (int i = 0; i < kTileRows; ++i) {
        FOR_LANES(x, kStripWidth) {
            keep_better(cost_at(metric, across[x], y, top, i), y, best->cost[i] + x,
                        best->y[i] + x);
        }
    }
}

INLINE Cost worst_of(const Cost* costs) {
    Cost worst = 0;
    FOR_LANES(x, kStripWidth) {
        worst = max(worst, costs[x]);
    }
    return worst;
}

// Sifts and tries the batches from the one at `start` to the one that holds `end`, downward if
// `step` is 1 and upward if it is -1.
INLINE void sweep(const Metric metric, const Strip strip, const Sieve sieve, int start, int end,
                  int step, Tile* best) {
    const int top = sieve.tile.first;
    // The pixels at the end that the rows move away from are the last to lose interest in them.
    const int edge = step > 0 ? kTileRows - 1 : 0;
    for (; step * (batch_start(end) - start) >= 0; start += step * BATCH) {
        for (uint batch = sift(metric, strip, sieve, start); batch != 0;) {
            const int bit = 31 - clz(step > 0 ? batch & -batch : batch);
            const int rows_away = step * (start + bit - top - edge);
            if (rows_away > 0 && out_of_reach(metric, rows_away, worst_of(best->cost[edge]))) {
                return;
            }
            try_row(metric, strip, top, start + bit, best);
            batch ^= 1u << bit;
        }
    }
}

INLINE void write_tile(const Metric metric, const Strip strip, const Sieve sieve, OUTPUTS,
                       const Tile* best) {
    const int top = sieve.tile.first;
#if COST != COST_SPHERE
    if (is_plain(metric, strip, sieve, PASS_OUTPUTS)) {
        for (int i = 0; i < kTileRows; ++i) {
            global float* pixels = ROW(distances, top + i - window.y) + strip.left - window.x;
            FOR_LANES(x, kStripWidth) {
                pixels[x] = small_distance_of(metric, best->cost[i][x]);
            }
        }
        return;
    }
#endif
    for (int i = 0; i < kTileRows; ++i) {
        for (int x = 0; x < kStripWidth; ++x) {
            write_result(metric, strip, PASS_OUTPUTS, x, top + i, best->cost[i][x],
                         NEAREST ? best->y[i][x] : 0);
        }
    }
}

INLINE void solve_tile(const Metric metric, const Strip strip, Rows tile, Rows rows, OUTPUTS) {
    const Sieve sieve = find_sieve(metric, strip, tile, rows);
    Tile best;
    for (int i = 0; i < kTileRows; ++i) {
        FOR_LANES(x, kStripWidth) {
            best.cost[i][x] = NO_COST;
            best.y[i][x] = 0;
        }
    }
    sweep(metric, strip, sieve, batch_start(max(tile.first, sieve.rows.first)), sieve.rows.last, 1,
          &best);
    sweep(metric, strip, sieve, batch_start(min(tile.first - 1, sieve.rows.last)), sieve.rows.first,
          -1, &best);
    write_tile(metric, strip, sieve, PASS_OUTPUTS, &best);
}

// A work-item takes one row of tiles, `strip_count` strips wide.
TASK_KERNEL void solve_tiles(SEARCH_INPUTS, global const uint* restrict wanted, int first_tile,
                             int strip_count, OUTPUTS) {
    const Metric metric = {space, tables};
    const Rows tile = tile_at(space, (first_tile + get_global_id(1)) * kTileRows);
    const int first = get_global_id(0) * kStripsPerTask;
    for (int number = first; number < min(first + kStripsPerTask, strip_count); ++number) {
        const int index = strip_index(space, first_strip, number);
        if (is_wanted(space, wanted, index, tile)) {
            solve_tile(metric, strip_at(space, bits, gaps, index), tile,
                       anchored_rows(space, anchors, kAnchorRows, number, tile.first),
                       PASS_OUTPUTS);
        }
    }
}
