// Reads the layers' coverage, which is one bit a pixel in the strips of distance/strip.h, and lists
// the layers that may cover a pixel.
#pragma once

#include "image/distance/strip.h"
#include "image/seams/layer_box.h"

enum { kNoOwner = 65535 };

// In these two, `x` and `y` count within the layer.

INLINE bool covers(global const uint* coverage, const struct LayerBox box, uint x, uint y) {
    return coverage[box.first_word + x / kStripWidth * box.strip_pitch + y] >> x % kStripWidth & 1;
}

// The pixel's place among the depths, and among the weights.
INLINE size_t pixel_of(const struct LayerBox box, uint x, uint y) {
    return (size_t)box.first_block * kPixelsPerBlock + (y * box.width + x);
}

// The layer's column for the canvas's column `x`. It is outside the layer from its width on.
INLINE int layer_column(const struct LayerBox box, int canvas_width, int x) {
    return x - box.x + (x < box.x ? canvas_width : 0);
}

// The canvas's column for the layer's column `x`.
INLINE int canvas_column(const struct LayerBox box, int canvas_width, int x) {
    return box.x + x - (box.x + x < canvas_width ? 0 : canvas_width);
}

// The coverage of 32 pixels of the layer's row `y`, from its column `x`, which may be outside it.
INLINE uint coverage_from(global const uint* coverage, const struct LayerBox box, int x, int y) {
    if (x <= -kStripWidth || x >= box.width) {
        return 0;
    }
    const int strip = x >> 5;
    global const uint* words = coverage + box.first_word + (long)strip * box.strip_pitch;
    const uint low = strip >= 0 ? words[y] : 0;
    const uint high = (strip + 1) * kStripWidth < box.width ? (words + box.strip_pitch)[y] : 0;
    return (uint)(upsample(high, low) >> (x & 31));
}

// The layer's coverage of a strip's row of the canvas.
INLINE uint coverage_word(global const uint* coverage, const struct LayerBox box, int canvas_width,
                          int strip, int y) {
    if ((uint)(y - box.y) >= (uint)box.height) {
        return 0;
    }
    const int x = strip * kStripWidth - box.x;
    return (coverage_from(coverage, box, x, y - box.y) |
            coverage_from(coverage, box, x + canvas_width, y - box.y)) &
           column_mask(canvas_width, strip);
}

// The layers that may cover a pixel are cell_layers[first..end), in their own order.
typedef struct {
    int first;
    int end;
} Cell;

// `cell_layers` starts with each cell's `first`, and one more entry.
INLINE Cell cell_at(global const int* cell_layers, int canvas_width, int x, int y) {
    const uint index =
        (uint)y / kCellSize * CEIL_DIV(canvas_width, kCellSize) + (uint)x / kCellSize;
    const Cell cell = {cell_layers[index], cell_layers[index + 1]};
    return cell;
}
