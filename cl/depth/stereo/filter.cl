// From winners to disparities that can be trusted. check_winners tests each by itself, and
// smooth_matches asks its neighbours. A work-item takes LANES pixels of a row.

#include "depth/stereo/lanes.h"
#include "depth/stereo/winner.h"

enum {
    // The census window is cut off in the right picture's first columns.
    kLeastRightColumn = 2,
    kWindow = 2 * kFilterRadius + 1,
    // The matches in the window that must lie within a pixel of its median.
    kLeastSupport = 8,
    // A match is a cell in kSubSteps, above these flags.
    kTrusted = 1,
    kClear = 2,
    kFlagBits = 2,
};

// The left-right check: the right pixel's lowest bid must be for much the same disparity.
INLINE Ints is_mutual(Matching matching, global const int* bids, Ints x, Ints cell) {
    const Ints matched = x - matching.min_disparity - cell;
    const Ints chosen = gather(bids, clamp_lanes(matched, 0, matching.width - 1)) & (kMaxCells - 1);
    return (matched >= kLeastRightColumn) & (matched < matching.width) &
           (distance_between(chosen, cell) <= matching.left_right_tolerance);
}

// `matches` repeats the outermost columns: kFilterRadius times on the left, and to its full width.
kernel void check_winners(Matching matching, IMAGE(const int, winners), IMAGE(const int, bids),
                          global const int* textures, int padded_width, IMAGE(int, matches)) {
    const int column = get_global_id(0) * LANES;
    const int y = get_global_id(1);
    if (column >= padded_width || y >= matching.height) {
        return;
    }
    const Ints x = clamp_lanes(column - kFilterRadius + LANE_NUMBERS, 0, matching.width - 1);
    const Ints winner = gather(ROW(winners, y), x);
    const Ints cell = winner & (kMaxCells - 1);
    const Ints texture = gather(textures + place_of(matching, kMargin, y), x);
    const Ints trusted = winner >> kUniqueBit & 1 & is_mutual(matching, ROW(bids, y), x, cell) &
                         ((texture & kNotBlank) != 0);
    const Ints clear = winner >> kClearBit & trusted & ((texture & kHasContrast) != 0);
    const Ints steps =
        cell * kSubSteps + (winner >> kBidBits & ((1 << kOffsetBits) - 1)) - kSubSteps / 2;
    store_pixels(steps << kFlagBits | clear * kClear | trusted * kTrusted,
                 ROW(matches, y) + column);
}

INLINE Ints median_of_five(const Ints* values) {
    const Ints low = HIGHER(LOWER(values[0], values[1]), LOWER(values[2], values[3]));
    const Ints high = LOWER(HIGHER(values[0], values[1]), HIGHER(values[2], values[3]));
    return HIGHER(LOWER(values[4], low), LOWER(HIGHER(values[4], low), high));
}

// Each pixel becomes the mean of the trusted matches near its window's median of row medians: the
// cell in kFineSteps, above a bit for a clear match of its own. It is -1 without enough of them.
kernel void smooth_matches(Matching matching, IMAGE(const int, matches), IMAGE(int, smoothed)) {
    const int x = get_global_id(0) * LANES;
    const int y = get_global_id(1);
    if (x >= matching.width || y >= matching.height) {
        return;
    }
    Ints window[kWindow][kWindow];
    Ints medians[kWindow];
#pragma unroll
    for (int dy = 0; dy < kWindow; ++dy) {
        const int row = LOWER(HIGHER(y + dy - kFilterRadius, 0), matching.height - 1);
#pragma unroll
        for (int dx = 0; dx < kWindow; ++dx) {
            window[dy][dx] = load_pixels(ROW(matches, row) + x + dx);
        }
        medians[dy] = median_of_five(window[dy]);
    }
    const Ints lowest = (median_of_five(medians) >> kFlagBits) - kSubSteps;
    Ints support = 0;
    Ints sum = 0;
#pragma unroll
    for (int i = 0; i < kWindow * kWindow; ++i) {
        const Ints match = window[i / kWindow][i % kWindow];
        const Ints above = (match >> kFlagBits) - lowest;
        const Ints counts = match & kTrusted & (to_unsigned(above) <= 2 * kSubSteps);
        support += counts;
        sum += above & -counts;
    }
    const int scale = kFineSteps / kSubSteps;
    const Ints mean = lowest * scale + to_ints(divide(to_floats(sum * scale + (support >> 1)),
                                                      to_floats(HIGHER(support, (Ints)1))));
    const Ints is_clear = (window[kFilterRadius][kFilterRadius] & kClear) / kClear;
    store_pixels(support >= kLeastSupport ? mean * 2 + is_clear : (Ints)(-1), ROW(smoothed, y) + x);
}
