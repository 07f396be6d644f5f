// Where the matching stage keeps things.
#pragma once

#include "depth/stereo/settings.h"

typedef struct Matching Matching;
typedef struct Band Band;

// What census.cl made of the pair.
typedef struct {
    global const uint* left;
    global const uint* right;
    global const uint* penalties;
} Features;

// The census words of a row of the right picture. Cell c of the left picture's column X meets the
// word X + padded_cells - c.
INLINE int right_columns(Matching matching) {
    return matching.columns + matching.padded_cells;
}

// Pixel (x, y)'s place in an image of `columns`.
INLINE size_t place_of(Matching matching, int column, int y) {
    return (size_t)y * matching.columns + column;
}

// A word of penalties has a byte for each of four paths, so eight paths have two such images.
INLINE size_t penalty_image(Matching matching, int path) {
    return (size_t)(path / 4) * matching.height * matching.columns;
}

INLINE uint penalty_of_path(uint penalties, int path) {
    return penalties >> path % 4 * 8 & 255;
}

// The columns that a line on the axis moves for each row down.
INLINE int slope_of(int axis) {
    return (axis == kDiagonalAxis) - (axis == kAntidiagonalAxis);
}

// Lines that leave one side come back at the other, so all are equally long. A penalty of 0 makes
// the path start afresh there.
INLINE int wrap_column(int column, int period) {
    return column + (column < 0 ? period : column >= period ? -period : 0);
}

// The first cell of a pixel in one of the band's volumes.
INLINE size_t volume_place(Matching matching, Band band, int volume, int column, int y) {
    return place_of(matching, column, volume * band.rows + y - band.top) * matching.padded_cells;
}

// Between two bands, the totals with which a line of a path leaves one for the other.
INLINE size_t handover_place(Matching matching, int path, int line) {
    return place_of(matching, line, path - 2 * kColumnAxis) * matching.padded_cells;
}
