// Makes the planes of sites on a GPU. A work-group takes a few rows, each cut into sections of
// strips. Neighbouring work-items take the rows of one section, so that their writes fill whole
// sectors of memory.

typedef int Words;
#include "image/distance/sites.h"

enum {
    kGroupRows = GROUP_SIZE < kRowsPerSector ? GROUP_SIZE : kRowsPerSector,
    kSections = GROUP_SIZE / kGroupRows,
};

// The last site that the walks from the left and from the right have met when they reach `section`.
// `own_sites` holds those that they meet within each section of the row, kGroupRows apart.
INLINE int2 sites_before(const struct Space space, local const int2* own_sites, int section) {
    int2 before = -kNoGap;
    int2 last = -kNoGap;
#pragma unroll
    for (int other = 0; other < kSections; ++other) {
        const int2 sites = own_sites[other * kGroupRows];
        before.x = other < section ? max(before.x, sites.x) : before.x;
        before.y = other > section ? max(before.y, sites.y) : before.y;
        last = max(last, sites);
    }
    return space.period != 0 ? max(before, last - space.period) : before;
}

GROUP_KERNEL void find_sites(IMAGE(const uchar, mask), struct Space space, int invert,
                             global uint* restrict bits, global int* restrict gaps) {
    local int2 own_sites[GROUP_SIZE];
    SKIP_PICTURES(mask, own_picture(), space.height);
    bits += own_plane(space);
    gaps += 2 * own_plane(space);
    const int row = local_index() % kGroupRows;
    const int section = local_index() / kGroupRows;
    const int y = get_group_id(0) * kGroupRows + row;
    const int first = section * CEIL_DIV(space.strips, kSections);
    const int end = min(first + CEIL_DIV(space.strips, kSections), space.strips);

    if (mask) {
        pack_strips(PASS_IMAGE(mask), space, invert, y, first, end, bits);
    }
    int2 sites = (int2)(walk_strips(space, bits, y, first, end, false, -kNoGap, 0),
                        walk_strips(space, bits, y, first, end, true, -kNoGap, 0));
    own_sites[local_index()] = sites;
    local_barrier();
    sites = sites_before(space, own_sites + row, section);
    walk_strips(space, bits, y, first, end, false, sites.x, gaps);
    walk_strips(space, bits, y, first, end, true, sites.y, gaps);
}
