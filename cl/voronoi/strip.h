// The sites as one strip sees them. Within a row only the site nearest in x can matter to a pixel,
// and three words tell where that is for every column of the strip.
#pragma once

#include "voronoi/space.h"

// Stands for the gap to a site that does not exist. Adding a strip's width does not overflow it.
#define NO_GAP (1 << 29)

typedef struct {
    global const uint* bits;  // by row: bit i is set where the strip's column i is a site
    global const int* before; // from the first column to the nearest site left of the strip
    global const int* after;  // from the last column to the nearest site right of the strip
    int left;                 // the first column in the image
    int last;                 // the last column in the strip
} Strip;

INLINE size_t word_index(const struct Space space, int strip, int y) {
    return (size_t)strip * space.strip_pitch + y;
}

INLINE int last_column(int width, int strip) {
    return min((int)kStripWidth, width - strip * kStripWidth) - 1;
}

// The bits of a word that stand for pixels of the image.
INLINE uint column_mask(int width, int strip) {
    return UINT_MAX >> (kStripWidth - 1 - last_column(width, strip));
}

// `gaps` holds two planes: all of `before`, then all of `after`.
INLINE Strip strip_at(const struct Space space, global const uint* bits, global const int* gaps,
                      int index) {
    const Strip strip = {bits + word_index(space, index, 0), gaps + word_index(space, index, 0),
                         gaps + word_index(space, space.strips + index, 0), index * kStripWidth,
                         last_column(space.width, index)};
    return strip;
}

typedef struct {
    uint bits;
    int before;
    int after;
    int last;
} SiteRow;

INLINE SiteRow site_row(const Strip strip, int y) {
    const SiteRow row = {strip.bits[y], strip.before[y], strip.after[y], strip.last};
    return row;
}

INLINE bool has_site(const SiteRow row) {
    return (row.bits != 0) | (min(row.before, row.after) < NO_GAP);
}

// The place of the highest and of the lowest bit of a word that is not zero. Few vector units count
// leading zeros, but all convert to float, which leaves the place in the exponent.
#ifdef VECTORIZED
INLINE int exponent_of(uint word) {
    return (int)(as_uint((float)(int)word) << 1 >> 24) - 127;
}

INLINE int highest_bit(uint word) {
    // With no two bits side by side, the conversion cannot round up to the next power of two.
    return (int)word < 0 ? 31 : exponent_of(word & ~(word >> 1));
}

INLINE int lowest_bit(uint word) {
    return exponent_of(word & -word);
}
#else
INLINE int highest_bit(uint word) {
    return 31 - (int)clz(word);
}

INLINE int lowest_bit(uint word) {
    return highest_bit(word & -word);
}
#endif

// From `column` to the nearest site at or left of it.
INLINE int gap_left(const SiteRow row, int column) {
    const uint sites = row.bits << (kStripWidth - 1 - column);
    return sites != 0 ? 31 - highest_bit(sites) : row.before + column;
}

INLINE int gap_right(const SiteRow row, int column) {
    const uint sites = row.bits >> column;
    return sites != 0 ? lowest_bit(sites) : row.after + row.last - column;
}

INLINE int gap_at(const SiteRow row, int column) {
    return min(gap_left(row, column), gap_right(row, column));
}

// The same, for a row with no site within the strip.
INLINE int gap_outside(const SiteRow row, int column) {
    return min(row.before + column, row.after + row.last - column);
}

// The image column of the row's site nearest to `column`; of two, the lower.
INLINE int nearest_column(const struct Space space, const Strip strip, int y, int column) {
    const SiteRow row = site_row(strip, y);
    const int to_left = gap_left(row, column);
    const int to_right = gap_right(row, column);
    int left = strip.left + column - to_left;
    int right = strip.left + column + to_right;
    left += left < 0 ? space.period : 0;
    right -= right >= space.width ? space.period : 0;
    return to_left == to_right ? min(left, right) : to_left < to_right ? left : right;
}
