// Makes the paper map, which types.h describes, by a morphological closing of the reduced picture.
// That wipes out print and thin shadows, and keeps the edges between regions. A work-item takes a
// cell.
#include "common/arithmetic.h"
#include "image/rectangles/types.h"

INLINE bool is_outside(int2 at, int2 size) {
    return at.x >= size.x || at.y >= size.y;
}

// Each channel's maximum over the cell and those within `reach`. The fourth byte is the darkest
// green in the cell itself.
kernel void dilate_paper(global const uchar4* colors, int2 size, int cell, int reach, int2 grid,
                         global uchar4* dilated) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (is_outside(at, grid)) {
        return;
    }
    const int2 first = max((at - reach) * cell, (int2)(0));
    const int2 end = min((at + reach + 1) * cell, size);
    uchar4 lightest = 0;
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            lightest = max(lightest, colors[y * size.x + x]);
        }
    }
    uchar darkest = 255;
    for (int y = at.y * cell; y < min((at.y + 1) * cell, size.y); ++y) {
        for (int x = at.x * cell; x < min((at.x + 1) * cell, size.x); ++x) {
            darkest = min(darkest, colors[y * size.x + x].y);
        }
    }
    dilated[at.y * grid.x + at.x] = (uchar4)(lightest.xyz, darkest);
}

// The logarithm of a level in the map's units, from 0 on. It is linear near black, which is noisy.
INLINE float to_logarithm(float level) {
    const int bits = as_int(level * (1.0f / 16) + 1) - as_int(1.0f);
    const float fraction = (bits & 0x7fffff) * 0x1p-23f;
    return kUnitsPerOctave * (bits * 0x1p-23f + 0.346f * fraction * (1 - fraction));
}

INLINE uint to_byte(float value) {
    return clamp((int)(value + 0.5f), 0, 255);
}

kernel void erode_paper(global const uchar4* dilated, int reach, int2 grid, global uint* paper) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (is_outside(at, grid)) {
        return;
    }
    const uchar4 own = dilated[at.y * grid.x + at.x];
    uchar4 least = own;
    for (int y = max(at.y - reach, 0); y <= min(at.y + reach, grid.y - 1); ++y) {
        for (int x = max(at.x - reach, 0); x <= min(at.x + reach, grid.x - 1); ++x) {
            least = min(least, dilated[y * grid.x + x]);
        }
    }
    const float green = to_logarithm(least.y);
    paper[at.y * grid.x + at.x] =
        to_byte(to_logarithm((least.x + least.y + least.z) * (1.0f / 3))) |
        to_byte(to_logarithm(least.x) - green + 128) << 8 |
        to_byte(to_logarithm(least.z) - green + 128) << 16 |
        to_byte(green - to_logarithm(own.w)) << 24;
}
