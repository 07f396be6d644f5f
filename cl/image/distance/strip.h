// The sites as one strip sees them; a strip is kStripWidth columns of the image. Within a row only
// the site nearest in x can matter to a pixel, and three words tell where that is for every column
// of the strip. The distance to it in columns is the gap.
#pragma once

#include "common/vectors.h"
#include "image/distance/space.h"
#include "primitives/batch.h"

// Stands for the gap to a site that does not exist. Adding a strip's width does not overflow it.
enum { kNoGap = 1 << 29 };

// Three planes of words, and the strip's place in them and in the image.
typedef struct {
    global const uint* bits;  // bit i is set where the strip's column i is a site
    global const int* before; // from the first column to the nearest site left of the strip
    global const int* after;  // from the last column to the nearest site right of the strip
    int start;                // the word of row 0
    int left;                 // the first column in the image
    int last;                 // the last column in the strip
} Strip;

// Even two planes of the largest image have fewer than 2^30 words.
INLINE int word_index(const struct Space space, int strip, int y) {
    return strip * space.strip_pitch + y;
}

// Where the plane of the group's picture starts, in a batch with one plane for each.
INLINE size_t own_plane(const struct Space space) {
    return own_picture() * word_index(space, space.strips, 0);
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
    const Strip strip = {bits,
                         gaps,
                         gaps + word_index(space, space.strips, 0),
                         word_index(space, index, 0),
                         index * kStripWidth,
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
    const int word = strip.start + y;
    const SiteRow row = {strip.bits[word], strip.before[word], strip.after[word], strip.last};
    return row;
}

INLINE bool has_site(const SiteRow row) {
    return (row.bits != 0) | (min(row.before, row.after) < kNoGap);
}

// From `column` to the row's nearest site outside the strip.
INLINE int gap_outside(const SiteRow row, int column) {
    return min(row.before + column, row.after + row.last - column);
}

// The least of `inside`, a gap within the strip, and the gaps to the sites on either side of it.
INLINE int least_gap(const SiteRow row, int column, uint inside) {
    return min(min(inside, (uint)(row.before + column)), (uint)(row.after + (row.last - column)));
}

// From `column` to the row's nearest site. Laying the word's two sides of the column over each
// other finds the nearer in one count of zeros.
INLINE int gap_at(const SiteRow row, int column) {
    const int to_end = kStripWidth - 1 - column;
    return least_gap(row, column,
                     clz_or_max(row.bits << to_end | reverse_bits(row.bits) << column));
}

// The same, for a loop that is to become vector code. Few vector units count zeros, but all convert
// to float, which leaves a bit's place in the exponent. With no bit, that place is a huge number.
INLINE int vectorizable_gap_at(const SiteRow row, int column) {
    const uint folded = row.bits >> column | reverse_bits(row.bits) >> (kStripWidth - 1 - column);
    return least_gap(row, column, (as_uint((float)(int)(folded & -folded)) << 1 >> 24) - 127);
}

// In these two, `gap` is gap_at(row, column).

INLINE bool is_site_on_left(const SiteRow row, int column, int gap) {
    return ((gap <= column) & row.bits >> (column - gap)) | (gap == row.before + column);
}

INLINE bool is_site_on_right(const SiteRow row, int column, int gap) {
    return ((column + gap <= row.last) & row.bits >> (column + gap)) |
           (gap == row.after + row.last - column);
}
