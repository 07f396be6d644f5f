// How a CPU moves the borders in one row. It lists the pixels that may leave their superpixel, and
// then weighs eight of them at a time. The arithmetic is that of choose_label in refine_gpu.cl.
#pragma once

#include "common/vectors.h"
#include "image/superpixels/feature_lanes.h"
#include "image/superpixels/refine/refine.h"

// The labels of a pixel's row and of the two beside it, which are null beyond the picture.
typedef struct {
    global const int* above;
    global int* own;
    global const int* below;
    int width;
} Rows;

INLINE Rows rows_around(IMAGE(int, labels), int2 size, int y) {
    const Rows rows = {y > 0 ? ROW(labels, y - 1) : 0, ROW(labels, y),
                       y + 1 < size.y ? ROW(labels, y + 1) : 0, size.x};
    return rows;
}

// A vector takes every second one of 16 columns, in the order that costs one shuffle.
#define SPAN_COLUMNS ((int8)(0, 2, 8, 10, 4, 6, 12, 14))

INLINE int8 even_columns(int8 low, int8 high) {
    return (int8)(low.s02, high.s02, low.s46, high.s46);
}

INLINE int8 odd_columns(int8 low, int8 high) {
    return (int8)(low.s13, high.s13, low.s57, high.s57);
}

// The labels at some columns of a row, and on either side of them.
typedef struct {
    int8 left, middle, right;
} Span;

// The span from column `x`, which with its two sides lies within the row.
INLINE Span inner_span(global const int* row, int x) {
    const int8 low = load_global_int8(row + x - 1);
    const int8 high = load_global_int8(row + x + 7);
    const Span span = {even_columns(low, high), odd_columns(low, high),
                       even_columns(load_global_int8(row + x + 1), load_global_int8(row + x + 9))};
    return span;
}

// Any span. What lies beyond the picture has no label.
INLINE Span outer_span(global const int* row, int x, int width) {
    Span span = {(int8)kNoSuperpixel, (int8)kNoSuperpixel, (int8)kNoSuperpixel};
    if (row) {
        const int8 at = x + SPAN_COLUMNS;
        const int8 last = width - 1;
        span.left = gather8_int(row, clamp(at - 1, (int8)0, last)) | (at == 0);
        span.middle = gather8_int(row, min(at, last)) | (at > last);
        span.right = gather8_int(row, min(at + 1, last)) | (at >= last);
    }
    return span;
}

enum { kListedColumns = 1024 };
enum { kColumn, kLabel, kLeft, kUp, kRight, kDown, kMoverFields };

// The pixels that may move, field by field.
typedef struct {
    int field[kMoverFields][kListedColumns / 2 + 8];
} Movers;

// Appends the pixels that touch another superpixel, and whose own stays in one piece without them.
INLINE int list_movers(Span above, Span own, Span below, int x, local Movers* movers, int count) {
    const int8 label = own.middle;
    const int8 left = own.left == label, up = above.middle == label;
    const int8 right = own.right == label, down = below.middle == label;
    const int8 arcs =
        (left & ~(up & (above.left == label))) + (up & ~(right & (above.right == label))) +
        (right & ~(down & (below.right == label))) + (down & ~(left & (below.left == label)));
    // Only kNoSuperpixel is negative, so these have their sign bit set unless a side is foreign.
    const int8 is_alone =
        (left | own.left) & (up | above.middle) & (right | own.right) & (down | below.middle);
    const uint bits = lane_bits8((arcs == -1) & ((is_alone | label) >= 0));
    const int8 fields[kMoverFields] = {x + SPAN_COLUMNS, label,     own.left,
                                       above.middle,     own.right, below.middle};
#pragma unroll
    for (int i = 0; i < kMoverFields; ++i) {
        store_local_int8(pack_lanes(fields[i], bits), movers->field[i] + count);
    }
    return count + popcount(bits);
}

// The same four floats of eight records, each in a vector of its own.
typedef struct {
    float8 x, y, z, w;
} Columns;

// `first` points into the first of all centres. Being volatile, each is read as one vector, and not
// taken apart by the compiler.
INLINE Columns center_columns(volatile global const float4* first, const int* labels) {
    float8 pairs[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const size_t step = sizeof(Center) / sizeof(float4);
        pairs[i] = (float8)(first[(uint)labels[i] * step], first[(uint)labels[i + 4] * step]);
    }
    const float8 a = pairs[0], b = pairs[1], c = pairs[2], d = pairs[3];
    const float8 ab_low = (float8)(a.s01, b.s01, a.s45, b.s45);
    const float8 cd_low = (float8)(c.s01, d.s01, c.s45, d.s45);
    const float8 ab_high = (float8)(a.s23, b.s23, a.s67, b.s67);
    const float8 cd_high = (float8)(c.s23, d.s23, c.s67, d.s67);
    const Columns columns = {(float8)(ab_low.s02, cd_low.s02, ab_low.s46, cd_low.s46),
                             (float8)(ab_low.s13, cd_low.s13, ab_low.s57, cd_low.s57),
                             (float8)(ab_high.s02, cd_high.s02, ab_high.s46, cd_high.s46),
                             (float8)(ab_high.s13, cd_high.s13, ab_high.s57, cd_high.s57)};
    return columns;
}

INLINE float8 squared_length8(float8 x, float8 y, float8 z) {
    return fma(z, z, fma(y, y, x * x));
}

// Eight listed pixels.
typedef struct {
    FeatureLanes features;
    float8 x, y;
    int8 sides[4];
} Pixels;

INLINE float8 cost_of_labels(int8 label, const Pixels* pixels, global const Center* centers,
                             Weights weights) {
    int labels[8];
    store_private_int8(label, labels);
    const FeatureLanes own = pixels->features;
    const Columns color = center_columns(&centers->features.color, labels);
    const Columns position = center_columns((global const float4*)&centers->position, labels);
    float8 cost = squared_length8(own.l - color.x, own.a - color.y, own.b - color.z);
#if HAS_DEPTH
    const Columns geometry = center_columns(&centers->features.geometry, labels);
    const float8 step = own.depth - geometry.w;
    const float8 turn = squared_length8(own.normal_x - geometry.x, own.normal_y - geometry.y,
                                        own.normal_z - geometry.z);
    const float8 surface = color.w != 0 ? fma(step, step, turn) : (float8)weights.missing_depth;
    cost += own.has_depth != 0 ? surface : (float8)0;
#endif
    const float8 across = pixels->x - position.x;
    const float8 down = pixels->y - position.y;
    const int8 border = 4 + (pixels->sides[0] == label) + (pixels->sides[1] == label) +
                        (pixels->sides[2] == label) + (pixels->sides[3] == label);
    return fma(convert_float8(border), (float8)weights.border,
               cost + fma(down, down, across * across));
}

// Moves the eight listed pixels from `first` on.
INLINE void move_listed(PackedPixels packed, global int* row, int y, local const Movers* movers,
                        int first, global const Center* centers, Weights weights) {
    const int8 x = load_local_int8(movers->field[kColumn] + first);
    const int8 label = load_local_int8(movers->field[kLabel] + first);
    Pixels pixels;
    pixels.features =
        feature_lanes(gather8_int(ROW(packed.colors, y), x),
                      HAS_DEPTH ? gather8_int(ROW(packed.geometry, y), x) : (int8)0, weights);
    pixels.x = convert_float8(x);
    pixels.y = (float)y;
    // Each foreign label once, in ascending order; as unsigned, kNoSuperpixel is the last.
    uint8 others[4];
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        pixels.sides[side] = load_local_int8(movers->field[kLeft + side] + first);
        others[side] = as_uint8(pixels.sides[side] | (pixels.sides[side] == label));
    }
    int8 best = label;
    float8 least = cost_of_labels(label, &pixels, centers, weights);
    int8 other = as_int8(min(min(others[0], others[1]), min(others[2], others[3])));
    do {
        // A lane that has no label left tries its best again.
        const int8 tried = other < 0 ? best : other;
        const float8 cost = cost_of_labels(tried, &pixels, centers, weights);
        best = cost < least ? tried : best;
        least = LOWER(cost, least);
#pragma unroll
        for (int side = 0; side < 4; ++side) {
            others[side] |= as_uint8(pixels.sides[side] == other);
        }
        other = as_int8(min(min(others[0], others[1]), min(others[2], others[3])));
    } while (lane_bits8(other < 0) != 0xff);
    int labels[8];
    store_private_int8(best, labels);
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        row[movers->field[kColumn][first + lane]] = labels[lane];
    }
}

INLINE void move_row(PackedPixels pixels, Rows rows, int y, global const Center* centers,
                     Weights weights, local Movers* movers) {
    const int inner_end = rows.above && rows.below ? rows.width - 16 : 0;
    for (int parity = 0; parity < 2; ++parity) {
        for (int left = parity; left < rows.width; left += kListedColumns) {
            int count = 0;
            for (int x = left; x < min(left + kListedColumns, rows.width); x += 16) {
                if (x > 0 && x < inner_end) {
                    count = list_movers(inner_span(rows.above, x), inner_span(rows.own, x),
                                        inner_span(rows.below, x), x, movers, count);
                } else {
                    count = list_movers(outer_span(rows.above, x, rows.width),
                                        outer_span(rows.own, x, rows.width),
                                        outer_span(rows.below, x, rows.width), x, movers, count);
                }
            }
            // The last vector is filled up with the first pixel, which moves alike each time.
#pragma unroll
            for (int i = 0; i < kMoverFields; ++i) {
                store_local_int8((int8)movers->field[i][0], movers->field[i] + count);
            }
            for (int first = 0; first < count; first += 8) {
                move_listed(pixels, rows.own, y, movers, first, centers, weights);
            }
        }
    }
}
