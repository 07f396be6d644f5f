// The neighbours and links of a packed drawing's pixels: first for the 32 pixels of a word at once,
// and then for single pixels.
#pragma once

#include "common/vectors.h"
#include "image/drawings/layout.h"

// The word of the picture's rows that a work-item of items(words) has.
INLINE int word_of_item(int stride) {
    return (int)item_index() + kBlankRows * stride;
}

// The pixels that lie `dx` to the right of those of word `at`, for |dx| < 32.
INLINE uint shifted(global const uint* ink, int at, int dx) {
    if (dx == 0) {
        return ink[at];
    }
    return dx > 0 ? ink[at] >> dx | ink[at + 1] << (kWordPixels - dx)
                  : ink[at] << -dx | ink[at - 1] >> (kWordPixels + dx);
}

// The eight neighbours of a word's pixels, by the compass.
typedef struct {
    uint n, ne, e, se, s, sw, w, nw;
} Neighbors;

INLINE Neighbors neighbors_of(global const uint* ink, int at, int stride) {
    return (Neighbors){ink[at - stride],     shifted(ink, at - stride, 1),
                       shifted(ink, at, 1),  shifted(ink, at + stride, 1),
                       ink[at + stride],     shifted(ink, at + stride, -1),
                       shifted(ink, at, -1), shifted(ink, at - stride, -1)};
}

// The neighbours that a pixel is linked to. A diagonal counts only where no path leads round it,
// so corners and staircases are plain chains and need not lose a pixel.
INLINE Neighbors linked_neighbors(global const uint* ink, int at, int stride) {
    Neighbors to = neighbors_of(ink, at, stride);
    to.ne &= ~(to.n | to.e);
    to.se &= ~(to.s | to.e);
    to.sw &= ~(to.s | to.w);
    to.nw &= ~(to.n | to.w);
    return to;
}

// For each pixel, how many of four conditions hold.
typedef struct {
    uint one_or_more, two_or_more, three_or_more, four;
} Tally;

INLINE Tally tally(uint a, uint b, uint c, uint d) {
    return (Tally){a | b | c | d, (a & b) | (c & d) | ((a | b) & (c | d)),
                   (a & b & (c | d)) | (c & d & (a | b)), a & b & c & d};
}

// A link to a side excludes the diagonal that follows it, so a pixel has at most four.
INLINE Tally count_links(global const uint* ink, int at, int stride) {
    const Neighbors to = linked_neighbors(ink, at, stride);
    return tally(to.n | to.ne, to.e | to.se, to.s | to.sw, to.w | to.nw);
}

// Single pixels, up to three beyond the picture's border.

INLINE int word_of(int2 pixel, int stride) {
    return (pixel.y + kBlankRows) * stride + (pixel.x + kWordPixels) / kWordPixels - 1;
}

INLINE uint bit_of(int2 pixel) {
    return 1u << (pixel.x & (kWordPixels - 1));
}

// The pixel of the lowest of `bits` in word `at`.
INLINE int2 pixel_of(int at, uint bits, int stride) {
    return (int2)(at % stride * kWordPixels + lowest_bit(bits), at / stride - kBlankRows);
}

// Directions are numbered clockwise from north.
INLINE int2 step_towards(int direction) {
    const int east = direction % 4 == 0 ? 0 : (direction < 4 ? 1 : -1);
    const int south = direction % 4 == 2 ? 0 : (direction > 2 && direction < 6 ? 1 : -1);
    return (int2)(east, south);
}

// One bit for each direction in which an inked pixel is linked.
INLINE uint links_of(global const uint* ink, int2 pixel, int stride) {
    const Neighbors to = linked_neighbors(ink, word_of(pixel, stride), stride);
    const uint bit = bit_of(pixel);
    return !!(to.n & bit) | !!(to.ne & bit) << 1 | !!(to.e & bit) << 2 | !!(to.se & bit) << 3 |
           !!(to.s & bit) << 4 | !!(to.sw & bit) << 5 | !!(to.w & bit) << 6 | !!(to.nw & bit) << 7;
}
