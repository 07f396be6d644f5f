// Finds a tile's sieve with a work-group, whose work-items take one row each.
#pragma once

#include "common/collectives.h"
#include "image/distance/exact/search.h"

// How many rows a work-item reads at once, to wait for memory only once.
enum { kRowsInFlight = 2 };

// The row of `rows` that comes nearest to the middle, or -1.
INLINE int nearest_row(const Metric metric, const Strip strip, Rows rows, int middle_y,
                       local int* scratch) {
    int best = INT_MAX;
    int best_y = INT_MAX;
    for (int start = rows.first + local_index(); start <= rows.last;
         start += kRowsInFlight * GROUP_SIZE) {
        // All the reads are under way before the first is needed.
        SiteRow read[kRowsInFlight];
#pragma unroll
        for (int i = 0; i < kRowsInFlight; ++i) {
            read[i] = site_row(strip, min(start + i * GROUP_SIZE, rows.last));
        }
#pragma unroll
        for (int i = 0; i < kRowsInFlight; ++i) {
            const int y = min(start + i * GROUP_SIZE, rows.last);
            const int rank = rank_of_row(metric, read[i], y, middle_y);
            best_y = rank < best ? y : best_y;
            best = min(best, rank);
        }
    }
    const int winner = group_reduce_min_int(best, scratch);
    best_y = group_reduce_min_int(best == winner ? best_y : INT_MAX, scratch);
    return best_y == INT_MAX ? -1 : best_y;
}

// The first pass goes `nearby_rows` up and down. In most images it finds a site that rules out
// nearly all the other rows.
INLINE Sieve find_sieve(const Metric metric, const Strip strip, Rows tile, Rows rows,
                        local int* scratch) {
    const int middle_y = middle_of(tile);
    const int nearby_rows = max(kRowsInFlight * GROUP_SIZE / 2, (int)kTileRows);
    const Rows nearby = {middle_y - nearby_rows, middle_y + nearby_rows - 1};
    Rows searched = overlap(rows, nearby);
    int rival_y;
    int pass = 0;
    do {
        rival_y = nearest_row(metric, strip, searched, middle_y, scratch);
        searched = rows_nearer_than(metric, strip, rows, rival_y, middle_y);
    } while ((++pass < 2) & ((searched.first < nearby.first) | (searched.last > nearby.last)));
    return sieve_of(metric, strip, tile, rows, rival_y);
}
