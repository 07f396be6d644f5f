// Makes the planes of sites on a CPU. A task takes a row of tiles, whose rows are the lanes of a
// vector.

typedef int16 Words;
#include "image/distance/sites.h"

INLINE void find_gaps(const struct Space space, global const uint* bits, int top, bool from_right,
                      global int* gaps) {
    Words site = -kNoGap;
    if (space.period != 0) {
        site = walk_strips(space, bits, top, 0, space.strips, from_right, site, 0) - space.period;
    }
    walk_strips(space, bits, top, 0, space.strips, from_right, site, gaps);
}

TASK_KERNEL void find_sites(IMAGE(const uchar, mask), struct Space space, int invert,
                            global uint* restrict bits, global int* restrict gaps) {
    SKIP_PICTURES(mask, own_picture(), space.height);
    bits += own_plane(space);
    gaps += 2 * own_plane(space);
    const int top = get_global_id(0) * kTileRows;
    for (int y = top; mask && y < top + kTileRows; ++y) {
        pack_strips(PASS_IMAGE(mask), space, invert, y, 0, space.strips, bits);
    }
    find_gaps(space, bits, top, false, gaps);
    find_gaps(space, bits, top, true, gaps);
}
