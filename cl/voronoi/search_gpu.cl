// The exact transform with a work-group of at most 32 for each tile. Its work-items take one row
// each to sift the rows, then one column each to try those that pass.

#include "common/group.h"
#include "voronoi/search.h"

#define COLUMNS_PER_ITEM (kStripWidth / GROUP_SIZE)

// The first look for a rival goes this many rows up and down. In most images it finds one that
// rules out nearly all the other rows.
#define GLANCE_ROWS 16

// Bit i is work-item i's `condition`.
INLINE uint vote(bool condition, local uint* scratch) {
#if WARP_SIZE
    return warp_ballot(condition);
#else
    return group_sum((uint)condition << local_index(), scratch);
#endif
}

INLINE int least(int value, local uint* scratch) {
#if WARP_SIZE
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        value = min(value, (int)warp_read_xor(value, distance));
    }
    return value;
#else
    return group_min(value, scratch);
#endif
}

// The row of `rows` that comes nearest to the middle, or -1.
INLINE int nearest_row(const Metric metric, const Strip strip, Rows rows, int middle_y,
                       local uint* scratch) {
    int best = INT_MAX;
    int best_y = INT_MAX;
#pragma unroll 4
    for (int y = rows.first + local_index(); y <= rows.last; y += GROUP_SIZE) {
        const int rank = rank_of_row(metric, strip, y, middle_y);
        best_y = rank < best ? y : best_y;
        best = min(best, rank);
    }
    const int winner = least(best, scratch);
    best_y = least(best == winner ? best_y : INT_MAX, scratch);
    return best_y == INT_MAX ? -1 : best_y;
}

INLINE Sieve find_sieve(const Metric metric, const Strip strip, Rows tile, Rows rows,
                        local uint* scratch) {
    const int middle_y = middle_of(tile);
    const Rows glance = {middle_y - GLANCE_ROWS, middle_y + GLANCE_ROWS - 1};
    Rows looked = overlap(rows, glance);
    int rival_y = -1;
    for (int look = 0; look < 2; ++look) {
        rival_y = nearest_row(metric, strip, looked, middle_y, scratch);
        looked =
            rival_y < 0 ? rows : overlap(rows, rows_within_reach(metric, strip, rival_y, middle_y));
        if (looked.first >= glance.first && looked.last <= glance.last) {
            break;
        }
    }
    return sieve_of(metric, strip, tile, rows, rival_y);
}

GROUP_KERNEL void find_anchors(SEARCH_INPUTS, int found_rows, global int2* restrict found) {
    local uint scratch[GROUP_SCRATCH];
    const Metric metric = {space, tables};
    const int number = get_group_id(0);
    const Strip strip = strip_at(space, bits, gaps, strip_index(space, first_strip, number));
    const Rows tile = anchor_tile(space, found_rows, get_group_id(1));
    const Rows rows = anchored_rows(space, anchors, anchor_rows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows, scratch);

    int first = space.height;
    int last = -1;
#pragma unroll 4
    for (int y = sieve.rows.first + local_index(); y <= sieve.rows.last; y += GROUP_SIZE) {
        const bool passed = passes(metric, strip, sieve, y);
        first = passed ? min(first, y) : first;
        last = passed ? y : last;
    }
    first = least(first, scratch);
    last = space.height - least(space.height - last, scratch);
    if (local_index() == 0) {
        found[(size_t)number * get_num_groups(1) + get_group_id(1)] = (int2)(first, last);
    }
}

// The best so far for each pixel of one column of the tile.
typedef struct {
    Cost cost[kTileRows];
    int y[kTileRows];
} Column;

INLINE int column_of(int part) {
    return local_index() + part * GROUP_SIZE;
}

// Tries the rows start + step * i, for each bit i of `batch`, while they can matter.
INLINE void try_rows(const Metric metric, const Strip strip, int top, int start, int step,
                     uint batch, int column, Column* best) {
    // The pixel at the end that the rows move away from is the last to lose interest in them.
    const int edge = step > 0 ? kTileRows - 1 : 0;
    for (; batch != 0; batch &= batch - 1) {
        const int y = start + step * lowest_bit(batch);
        if (out_of_reach(metric, max(step * (y - top - edge), 0), best->cost[edge])) {
            return;
        }
        const Across across = across_of(metric, gap_at(site_row(strip, y), column), y);
#pragma unroll
        for (int i = 0; i < kTileRows; ++i) {
            keep_better(cost_at(metric, across, y, top, i), y, best->cost + i, best->y + i);
        }
    }
}

// Sifts and tries the rows from `start` to `end`, in steps of 1 or -1.
INLINE void sweep(const Metric metric, const Strip strip, const Sieve sieve, int start, int end,
                  int step, Column* best, local uint* scratch) {
    for (; step * (end - start) >= 0; start += step * GROUP_SIZE) {
        const int y = start + step * local_index();
        const uint batch = vote(step * (end - y) >= 0 && passes(metric, strip, sieve, y), scratch);
        for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
            try_rows(metric, strip, sieve.tile.first, start, step, batch,
                     min(column_of(part), strip.last), best + part);
        }
    }
}

INLINE void write_column(const Metric metric, const Strip strip, const Sieve sieve, OUTPUTS,
                         int column, const Column* best) {
    const int top = sieve.tile.first;
#if COST != COST_SPHERE
    if (is_plain(metric, strip, sieve, PASS_OUTPUTS)) {
        global float* pixel = ROW(distances, top - window.y) + strip.left + column - window.x;
#pragma unroll
        for (int i = 0; i < kTileRows; ++i) {
            *pixel = small_distance_of(metric, best->cost[i]);
            pixel += (uint)distances_layout.s1 / sizeof(float);
        }
        return;
    }
#endif
    // A copy that the loop may index, while `best` stays in registers.
    const Column copy = *best;
#pragma unroll 1
    for (int i = 0; i < kTileRows; ++i) {
        write_result(metric, strip, PASS_OUTPUTS, column, top + i, copy.cost[i],
                     NEAREST ? copy.y[i] : 0);
    }
}

GROUP_KERNEL void solve_tiles(SEARCH_INPUTS, global const uint* restrict wanted, int first_tile,
                              int strip_count, OUTPUTS) {
    local uint scratch[GROUP_SCRATCH];
    const Metric metric = {space, tables};
    const int number = get_group_id(0);
    const int index = strip_index(space, first_strip, number);
    const Strip strip = strip_at(space, bits, gaps, index);
    const Rows tile = tile_at(space, (first_tile + get_group_id(1)) * kTileRows);
    if (!is_wanted(space, wanted, index, tile)) {
        return;
    }
    const Rows rows = anchored_rows(space, anchors, kAnchorRows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows, scratch);

    Column best[COLUMNS_PER_ITEM];
    for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
#pragma unroll
        for (int i = 0; i < kTileRows; ++i) {
            best[part].cost[i] = NO_COST;
            best[part].y[i] = 0;
        }
    }
    sweep(metric, strip, sieve, max(tile.first, sieve.rows.first), sieve.rows.last, 1, best,
          scratch);
    sweep(metric, strip, sieve, min(tile.first - 1, sieve.rows.last), sieve.rows.first, -1, best,
          scratch);
    for (int part = 0; part < COLUMNS_PER_ITEM; ++part) {
        write_column(metric, strip, sieve, PASS_OUTPUTS, column_of(part), best + part);
    }
}
