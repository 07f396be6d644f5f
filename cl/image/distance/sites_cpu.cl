// The planes of sites with a work-item for each row of tiles, whose rows make a vector.

typedef int16 Words;
#include "image/distance/sites.h"

INLINE void find_side(const struct Space space, global const uint* bits, int top, bool from_right,
                      global int* gaps) {
    Words site = -NO_GAP;
    if (space.period != 0) {
        site = walk(space, bits, top, 0, space.strips, from_right, site, 0) - space.period;
    }
    walk(space, bits, top, 0, space.strips, from_right, site, gaps);
}

TASK_KERNEL void find_sites(SITES_PARAMETERS) {
    const int top = get_global_id(0) * kTileRows;
    for (int y = top; mask && y < top + kTileRows; ++y) {
        pack_strips(PASS_IMAGE(mask), space, invert, y, 0, space.strips, bits);
    }
    find_side(space, bits, top, false, gaps);
    find_side(space, bits, top, true, gaps);
}
