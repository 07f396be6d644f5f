// Refinement on a CPU. A task takes some superpixels or a band of rows, eight pixels at a time.

#include "image/superpixels/held_bounds.h"
#include "image/superpixels/refine/move_cpu.h"

INLINE Sums sum_samples(PackedPixels pixels, IMAGE(const int, labels), int width, int label,
                        Samples samples) {
    // Two 16-bit sums to a word; a lane meets 72 samples at most.
    int8 l_and_b = 0, a_and_count = 0, x_and_y = 0;
    int8 normal_x_and_y = 0, normal_z_and_count = 0, depth = 0;
    for (int row = 0; row < samples.count.y; ++row) {
        const int y = samples.first.y + row * samples.step.y;
        for (int column = 0; column < samples.count.x; column += 8) {
            const int x = samples.first.x + column * samples.step.x;
            const int8 columns = column + LANE_NUMBERS8;
            const int8 inside = (load_lanes(ROW(labels, y), x, samples.step.x, width) == label) &
                                (columns < samples.count.x);
            const int8 colors = load_lanes(ROW(pixels.colors, y), x, samples.step.x, width);
            l_and_b += colors & 0xff00ff & inside;
            a_and_count += (lab_channel8(colors, kChannelA) | 1 << 16) & inside;
            x_and_y += (columns | row << 16) & inside;
            if (HAS_DEPTH) {
                const int8 words =
                    load_lanes(ROW(pixels.geometry, y), x, samples.step.x, width) & inside;
                normal_x_and_y += normal_component8(words, 0) | normal_component8(words, 1) << 16;
                normal_z_and_count += normal_component8(words, 2) | ((words != 0) & 1 << 16);
                depth += log_depth8(words);
            }
        }
    }
    Sums sums;
    sums.field[kSumL] = sum_lanes(l_and_b & 0xffff);
    sums.field[kSumA] = sum_lanes(a_and_count & 0xffff);
    sums.field[kSumB] = sum_lanes(l_and_b >> 16);
    sums.field[kSumCount] = sum_lanes(a_and_count >> 16);
    sums.field[kSumX] = sum_lanes(x_and_y & 0xffff);
    sums.field[kSumY] = sum_lanes(x_and_y >> 16);
#if HAS_DEPTH
    sums.field[kSumNormal] = sum_lanes(normal_x_and_y & 0xffff);
    sums.field[kSumNormal + 1] = sum_lanes(normal_x_and_y >> 16);
    sums.field[kSumNormal + 2] = sum_lanes(normal_z_and_count & 0xffff);
    sums.field[kSumDepth] = sum_lanes(depth);
    sums.field[kSumDepthCount] = sum_lanes(normal_z_and_count >> 16);
#endif
    return sums;
}

// A task takes `share` of the `most` labels.
TASK_KERNEL void average_regions(IMAGE(const int, colors), IMAGE(const int, geometry),
                                 IMAGE(const int, labels), int2 size, uint most, uint share,
                                 global const int4* bounds, Weights weights,
                                 global Center* centers) {
    SKIP_PICTURES(colors, own_picture(), size.y);
    SKIP_PICTURES(labels, own_picture(), size.y);
    bounds += own_picture() * most;
    centers += own_picture() * most;
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const uint first = get_group_id(0) * share;
    for (uint label = first; label < min(first + share, most); ++label) {
        const Samples samples = samples_in(box_of(bounds, label));
        const Sums sums = sum_samples(pixels, PASS_IMAGE(labels), size.x, label, samples);
        centers[label] = center_of_samples(&sums, samples, weights);
    }
}

// All the half sweeps of a round, while the rows are in the cache. A row needs its neighbours' last
// half sweep, so each leaves out one more row at both ends of the band. A second launch,
// `at_joins`, does the wedges that this leaves where two bands meet.
TASK_KERNEL void move_borders(IMAGE(const int, colors), IMAGE(const int, geometry), int2 size,
                              int band_rows, int half_sweeps, int at_joins, uint most,
                              global const Center* centers, Weights weights, IMAGE(int, labels)) {
    local Movers movers;
    SKIP_PICTURES(colors, own_picture(), size.y);
    SKIP_PICTURES(labels, own_picture(), size.y);
    centers += own_picture() * most;
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const long top = (long)get_group_id(0) * band_rows;
    // Each half sweep runs one row behind the one before it.
    const long last_front = at_joins ? top + 2 * half_sweeps : top + band_rows;
    for (long front = top; front < last_front; front += 2) {
        for (int sweep = 0; sweep < half_sweeps; ++sweep) {
            const long y = front - sweep;
            if ((y < top + sweep) == (at_joins != 0) && y >= 0 && y < size.y) {
                move_row(pixels, rows_around(PASS_IMAGE(labels), size, y), y, centers, weights,
                         &movers);
            }
        }
    }
}

// A row is searched for the ends of its runs this many pixels at a time.
enum { kStretchPixels = 1024 };

TASK_KERNEL void bound_labels(IMAGE(const int, labels), int2 size, int band_rows, uint most,
                              global int* bounds) {
    local HeldBounds held;
    local int ends[kStretchPixels + 8];
    SKIP_PICTURES(labels, own_picture(), size.y);
    bounds += own_picture() * most * 4;
    hold_nothing(&held);
    const int top = get_group_id(0) * band_rows;
    for (int y = top; y < top + min(band_rows, size.y - top); ++y) {
        global const int* row = ROW(labels, y);
        for (int left = 0; left < size.x; left += kStretchPixels) {
            const int right = min(left + kStretchPixels, size.x);
            int runs = 0;
            for (int x = left + 1; x < right; x += 8) {
                const int8 begins =
                    load_lanes(row, x, 1, right) != load_lanes(row, x - 1, 1, right);
                const uint bits = lane_bits8(begins);
                store_local_int8(pack_lanes(x + LANE_NUMBERS8, bits), ends + runs);
                runs += popcount(bits);
            }
            ends[runs] = right;
            for (int run = 0, start = left; run <= runs; start = ends[run++]) {
                hold_bounds(&held, row[start], bounds_of_run(start, ends[run], y), bounds);
            }
        }
    }
    flush_bounds(&held, bounds);
}
