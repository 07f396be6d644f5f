// Finds a tile's sieve and sifts rows with it, in vectors that run down the rows.
//
// Rows are taken in whole batches. The extra ones do no harm: they hold true sites, or none.
#pragma once

#include "image/distance/exact/loops_cpu.h"
#include "image/distance/exact/search.h"

INLINE int batch_start(int y) {
    return y & -kBatchRows;
}

INLINE int least_of_batch(int16 values) {
    const int8 eight = min(values.lo, values.hi);
    const int4 four = min(eight.lo, eight.hi);
    const int2 two = min(four.lo, four.hi);
    return min(two.x, two.y);
}

// The row of `rows` that comes nearest to the middle, or -1.
INLINE int nearest_row(const Metric metric, const Strip strip, Rows rows, int middle_y) {
    int16 best = INT_MAX;
    int16 best_start = 0;
    for (int start = batch_start(rows.first); start <= rows.last; start += kBatchRows) {
        int ranks[kBatchRows];
        VECTORIZE_BATCH
        for (int i = 0; i < kBatchRows; ++i) {
            ranks[i] = rank_of_row(metric, site_row(strip, start + i), start + i, middle_y);
        }
        best_start = vload16(0, ranks) < best ? start : best_start;
        best = min(best, vload16(0, ranks));
    }
    const int16 best_y = best_start + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const int winner = least_of_batch(best);
    return winner == INT_MAX ? -1 : least_of_batch(best == winner ? best_y : INT_MAX);
}

// `guess` is a row with a site that may be near, or -1.
INLINE Sieve find_sieve(const Metric metric, const Strip strip, Rows tile, Rows rows, int guess) {
    const int middle_y = middle_of(tile);
    const Rows nearby = {batch_start(middle_y), batch_start(middle_y) + kBatchRows - 1};
    int rival_y = nearest_row(metric, strip, nearby, middle_y);
    Rows nearer = rows_nearer_than(metric, strip, rows, rival_y, middle_y);
    if (nearer.first < nearby.first || nearer.last > nearby.last) {
        nearer = overlap(nearer, rows_nearer_than(metric, strip, rows, guess, middle_y));
        const int found = nearest_row(metric, strip, nearer, middle_y);
        rival_y = found >= 0 ? found : max(rival_y, guess);
    }
    return sieve_of(metric, strip, tile, rows, rival_y);
}

// Bit i is set if row start + i passes.
INLINE uint sift(const Metric metric, const Strip strip, const Sieve sieve, int start) {
    int flags[kBatchRows];
    VECTORIZE_BATCH
    for (int i = 0; i < kBatchRows; ++i) {
        flags[i] = -(int)passes(metric, sieve, site_row(strip, start + i), start + i);
    }
    return batch_bits(flags);
}
