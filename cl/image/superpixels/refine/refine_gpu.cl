// Refinement on a GPU. average_regions finds the centres, with a group for each superpixel.
// move_borders and bound_labels take a group for each row, and a work-item for each pixel.

#include "common/collectives.h"
#include "image/superpixels/box.h"
#include "image/superpixels/refine/refine.h"

GROUP_KERNEL void average_regions(IMAGE(const int, colors), IMAGE(const int, geometry),
                                  IMAGE(const int, labels), int height, global const int4* bounds,
                                  Weights weights, global Center* centers) {
    local long scratch[kSumFields];
    SKIP_PICTURES(colors, own_picture(), height);
    SKIP_PICTURES(labels, own_picture(), height);
    bounds += own_picture() * get_num_groups(0);
    centers += own_picture() * get_num_groups(0);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const int label = get_group_id(0);
    const Samples samples = samples_in(box_of(bounds, label));
    const int4 grid = (int4)(0, 0, samples.count);
    Sums sums = {{0}};
    for (uint y = first_row_in(grid, 1); y < (uint)grid.w; y += kBoxRows) {
        for (uint x = first_column_in(grid); x < (uint)grid.z; x += kBoxColumns) {
            const int2 at = samples.first + (int2)(x, y) * samples.step;
            Sums pixel = {{0}};
            add_pixel(&pixel, color_at(pixels, at.x, at.y), geometry_at(pixels, at.x, at.y),
                      (int2)(x, y));
            const int inside = -(ROW(labels, at.y)[at.x] == label);
#pragma unroll
            for (int i = 0; i < kSumFields; ++i) {
                sums.field[i] += pixel.field[i] & inside;
            }
        }
    }
    long totals[kSumFields];
    for (int i = 0; i < kSumFields; ++i) {
        totals[i] = sums.field[i];
    }
    group_reduce_add_longs(totals, kSumFields, scratch);
    for (int i = 0; i < kSumFields; ++i) {
        sums.field[i] = totals[i];
    }
    if (local_index() == 0) {
        centers[label] = center_of_samples(&sums, samples, weights);
    }
}

INLINE int label_in(global const int* row, int x, int width) {
    return row && x >= 0 && x < width ? row[x] : kNoSuperpixel;
}

// Left, up, right and down.
INLINE int4 sides_of(Rows rows, int x) {
    const int width = rows.width;
    return (int4)(label_in(rows.own, x - 1, width), label_in(rows.above, x, width),
                  label_in(rows.own, x + 1, width), label_in(rows.below, x, width));
}

// Whether the pixels of `label` among the `sides` stay joined without the one between them, by way
// of the `corners` that follow each. False too for a label's last pixel.
INLINE bool can_leave(int label, int4 sides, int4 corners) {
    const int4 touches = sides == label;
    const int4 ends_arc = touches & ~((corners == label) & touches.yzwx);
    return ends_arc.x + ends_arc.y + ends_arc.z + ends_arc.w == -1;
}

INLINE float cost_of_label(int label, Features features, float2 position, int4 sides,
                           global const Center* centers, Weights weights) {
    const Center center = centers[label];
    const float2 offset = position - center.position;
    const int4 differs = sides != label;
    const int border = -(differs.x + differs.y + differs.z + differs.w);
    return fma((float)border, weights.border,
               feature_distance(features, center.features, weights) + exact_dot2(offset, offset));
}

INLINE void move_pixel(PackedPixels pixels, Rows rows, int x, int y, global const Center* centers,
                       Weights weights) {
    const int label = rows.own[x];
    const int width = rows.width;
    const int4 sides = sides_of(rows, x);
    const int4 foreign = sides != label & sides != kNoSuperpixel;
    if (label == kNoSuperpixel || (foreign.x | foreign.y | foreign.z | foreign.w) == 0) {
        return;
    }
    const int4 corners =
        (int4)(label_in(rows.above, x - 1, width), label_in(rows.above, x + 1, width),
               label_in(rows.below, x + 1, width), label_in(rows.below, x - 1, width));
    if (!can_leave(label, sides, corners)) {
        return;
    }
    const Features features =
        pixel_features(color_at(pixels, x, y), geometry_at(pixels, x, y), weights);
    const float2 position = (float2)(x, y);
    int best = label;
    float least = cost_of_label(label, features, position, sides, centers, weights);
    // Each foreign label once, in ascending order; as unsigned, kNoSuperpixel is the last.
    uint4 others = as_uint4(sides | ~foreign);
    for (;;) {
        const int other = min(min(others.x, others.y), min(others.z, others.w));
        if (other == kNoSuperpixel) {
            break;
        }
        others |= as_uint4(sides == other);
        const float cost = cost_of_label(other, features, position, sides, centers, weights);
        best = cost < least ? other : best;
        least = fmin(cost, least);
    }
    if (best != label) {
        rows.own[x] = best;
    }
}

// A group takes every second row from `first_row`, and moves its even pixels, then its odd ones.
// Each picture has `most` centres.
GROUP_KERNEL void move_borders(IMAGE(const int, colors), IMAGE(const int, geometry), int2 size,
                               int first_row, uint most, global const Center* centers,
                               Weights weights, IMAGE(int, labels)) {
    SKIP_PICTURES(colors, own_picture(), size.y);
    SKIP_PICTURES(labels, own_picture(), size.y);
    centers += own_picture() * most;
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const int y = first_row + 2 * get_group_id(0);
    const Rows rows = rows_around(PASS_IMAGE(labels), size, y);
    for (int parity = 0; parity < 2; ++parity) {
        for (uint x = parity + 2 * local_index(); x < (uint)size.x; x += 2 * GROUP_SIZE) {
            move_pixel(pixels, rows, x, y, centers, weights);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// Only a pixel in a corner of its superpixel can set a bound.
GROUP_KERNEL void bound_labels(IMAGE(int, labels), int2 size, uint most, global int* bounds) {
    SKIP_PICTURES(labels, own_picture(), size.y);
    bounds += own_picture() * most * 4;
    const int y = get_group_id(0);
    const Rows rows = rows_around(PASS_IMAGE(labels), size, y);
    for (uint x = local_index(); x < (uint)size.x; x += GROUP_SIZE) {
        const int label = rows.own[x];
        const int4 differs = sides_of(rows, x) != label;
        if (label != kNoSuperpixel && ((differs.x & differs.y) | (differs.z & differs.w))) {
            lower_bounds(bounds, label, bounds_of_run(x, x + 1, y));
        }
    }
}
