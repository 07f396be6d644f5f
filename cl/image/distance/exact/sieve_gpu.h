// Finds a tile's sieve with a work-group, whose work-items take one row each.
#pragma once

#include "common/warp.h"
#include "image/distance/exact/search.h"

// How many rows a work-item reads at once, to wait for memory only once.
#define ROWS_IN_FLIGHT 2

// The least of the group's values. `scratch` is one word.
INLINE int least(int value, local int* scratch) {
#if WARP_SIZE
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        value = min(value, (int)warp_read_xor(value, distance));
    }
#endif
#if WARP_SIZE != GROUP_SIZE
    if (local_index() == 0) {
        *scratch = INT_MAX;
    }
    local_barrier();
    if (local_index() % max(WARP_SIZE, 1) == 0) {
        atomic_min(scratch, value);
    }
    local_barrier();
    value = *scratch;
    local_barrier();
#endif
    return value;
}

// The row of `rows` that comes nearest to the middle, or -1.
INLINE int nearest_row(const Metric metric, const Strip strip, Rows rows, int middle_y,
                       local int* scratch) {
    int best = INT_MAX;
    int best_y = INT_MAX;
    for (int start = rows.first + local_index(); start <= rows.last;
         start += ROWS_IN_FLIGHT * GROUP_SIZE) {
        // All the reads are under way before the first is needed.
        SiteRow read[ROWS_IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < ROWS_IN_FLIGHT; ++i) {
            read[i] = site_row(strip, min(start + i * GROUP_SIZE, rows.last));
        }
#pragma unroll
        for (int i = 0; i < ROWS_IN_FLIGHT; ++i) {
            const int y = min(start + i * GROUP_SIZE, rows.last);
            const int rank = rank_of_row(metric, read[i], y, middle_y);
            best_y = rank < best ? y : best_y;
            best = min(best, rank);
        }
    }
    const int winner = least(best, scratch);
    best_y = least(best == winner ? best_y : INT_MAX, scratch);
    return best_y == INT_MAX ? -1 : best_y;
}

// The first look goes `glance_rows` up and down. In most images it finds a site that rules out
// nearly all the other rows.
INLINE Sieve find_sieve(const Metric metric, const Strip strip, Rows tile, Rows rows,
                        local int* scratch) {
    const int middle_y = middle_of(tile);
    const int glance_rows = max(ROWS_IN_FLIGHT * GROUP_SIZE / 2, (int)kTileRows);
    const Rows glance = {middle_y - glance_rows, middle_y + glance_rows - 1};
    Rows looked = overlap(rows, glance);
    int rival_y;
    int looks = 0;
    do {
        rival_y = nearest_row(metric, strip, looked, middle_y, scratch);
        looked = rows_nearer_than(metric, strip, rows, rival_y, middle_y);
    } while ((++looks < 2) & ((looked.first < glance.first) | (looked.last > glance.last)));
    return sieve_of(metric, strip, tile, rows, rival_y);
}
