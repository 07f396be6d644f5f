// Boundary refinement, after ETPS (Yao, Boben, Fidler and Urtasun, 2015): a border pixel moves to a
// neighbouring superpixel if that lowers the cost of its features, position and border, and leaves
// its own in one piece. Pixels two apart cannot affect one another's move, so they move together.
//
// average_regions finds the centres, with a group for each superpixel. move_borders and
// bound_labels take a group for each row.

#include "common/collectives.h"
#include "common/vectors.h"
#include "image/superpixels/bounds.h"
#include "image/superpixels/box.h"
#include "image/superpixels/results.h"
#include "image/superpixels/sums.h"

// A superpixel's mean is taken from at most this many rows and columns of its box.
enum { kSamplesPerSide = 24 };

// A group takes one superpixel.
GROUP_KERNEL void average_regions(IMAGE(const int, colors), IMAGE(const int, geometry),
                                  IMAGE(const int, labels), global const int4* bounds,
                                  Weights weights, global Center* centers) {
    local long scratch[kSumFields];
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const int label = get_group_id(0);
    const int4 box = box_of(bounds, label);
    const int2 extent = box.zw - box.xy;
    const int2 step = (extent - 1) / kSamplesPerSide + 1;
    const int4 samples = (int4)(0, 0, extent / step);
    Sums sums = {{0}};
    for (uint y = first_row_in(samples, 1); y < (uint)samples.w; y += kBoxRows) {
        for (uint x = first_column_in(samples); x < (uint)samples.z; x += kBoxColumns) {
            const int2 at = box.xy + (int2)(x, y) * step + step / 2;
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
        Center center = mean_center(&sums, (int2)0, weights);
        center.position =
            center.position * convert_float2(step) + convert_float2(box.xy + step / 2);
        centers[label] = center;
    }
}

// The labels of a pixel's row and of the two beside it, which are null beyond the picture.
typedef struct {
    global const int* above;
    global int* own;
    global const int* below;
    int width;
} Rows;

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

// Bit i is set unless pixel x + i is seen to have only its own label beside it.
INLINE uint border_bits(Rows rows, int x) {
    if (!rows.above || !rows.below || x == 0 || rows.width - x <= 16) {
        return rows.width - x >= 16 ? 0xffff : (1 << (rows.width - x)) - 1;
    }
    const int16 own = vload16(0, rows.own + x);
    const int16 differs = own != vload16(0, rows.own + x - 1) |
                          own != vload16(0, rows.own + x + 1) | own != vload16(0, rows.above + x) |
                          own != vload16(0, rows.below + x);
    return lane_bits8(differs.lo) | lane_bits8(differs.hi) << 8;
}

// A group visits the columns of a row that are `first` modulo `step`, which is 1 or 2, in spans. A
// task's span is sixteen pixels, of which it skips those that lie on no border. In a larger group a
// span is one pixel.
INLINE uint first_span(int first, int step) {
    return GROUP_SIZE == 1 ? 0 : first + step * local_index();
}

INLINE uint span_stride(int step) {
    return GROUP_SIZE == 1 ? 16 : step * GROUP_SIZE;
}

// Bit i is set if pixel left + i is to be visited.
INLINE uint pixels_of_span(Rows rows, uint left, int first, int step) {
    return GROUP_SIZE == 1 ? border_bits(rows, left) & (step == 1 ? 0xffff : 0x5555 << first) : 1;
}

INLINE Rows rows_around(IMAGE(int, labels), int2 size, int y) {
    const Rows rows = {y > 0 ? ROW(labels, y - 1) : 0, ROW(labels, y),
                       y + 1 < size.y ? ROW(labels, y + 1) : 0, size.x};
    return rows;
}

// A group takes every second row from `first_row`, and moves its even pixels, then its odd ones.
GROUP_KERNEL void move_borders(IMAGE(const int, colors), IMAGE(const int, geometry), int2 size,
                               int first_row, global const Center* centers, Weights weights,
                               IMAGE(int, labels)) {
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const int y = first_row + 2 * get_group_id(0);
    const Rows rows = rows_around(PASS_IMAGE(labels), size, y);
    for (int parity = 0; parity < 2; ++parity) {
        for (uint left = first_span(parity, 2); left < (uint)size.x; left += span_stride(2)) {
            for (uint bits = pixels_of_span(rows, left, parity, 2); bits != 0; bits &= bits - 1) {
                const uint x = left + lowest_bit(bits);
                move_pixel(pixels, rows, x, y, centers, weights);
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// A group takes one row. Only a pixel in a corner of its superpixel can set a bound.
GROUP_KERNEL void bound_labels(IMAGE(int, labels), int2 size, global int* bounds) {
    const int y = get_group_id(0);
    const Rows rows = rows_around(PASS_IMAGE(labels), size, y);
    for (uint left = first_span(0, 1); left < (uint)size.x; left += span_stride(1)) {
        for (uint bits = pixels_of_span(rows, left, 0, 1); bits != 0; bits &= bits - 1) {
            const uint x = left + lowest_bit(bits);
            const int label = rows.own[x];
            const int4 differs = sides_of(rows, x) != label;
            if (label != kNoSuperpixel && ((differs.x & differs.y) | (differs.z & differs.w))) {
                lower_bounds(bounds, label, bounds_of_run(x, x + 1, y));
            }
        }
    }
}
