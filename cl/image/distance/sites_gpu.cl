// The planes of sites with a work-group for a few rows, each cut into runs of strips. Neighbouring
// work-items take the rows of one run, so that their writes fill whole sectors of memory.

typedef int Words;
#include "image/distance/sites.h"

#define GROUP_ROWS (GROUP_SIZE < kRowsPerSector ? GROUP_SIZE : kRowsPerSector)
#define RUNS (GROUP_SIZE / GROUP_ROWS)

// The last site that the walks from the left and from the right have met when they reach `run`.
// `own_sites` holds those that they meet within each run of the row, GROUP_ROWS apart.
INLINE int2 sites_before(const struct Space space, local const int2* own_sites, int run) {
    int2 before = -NO_GAP;
    int2 last = -NO_GAP;
#pragma unroll
    for (int other = 0; other < RUNS; ++other) {
        const int2 sites = own_sites[other * GROUP_ROWS];
        before.x = other < run ? max(before.x, sites.x) : before.x;
        before.y = other > run ? max(before.y, sites.y) : before.y;
        last = max(last, sites);
    }
    return space.period != 0 ? max(before, last - space.period) : before;
}

GROUP_KERNEL void find_sites(SITES_PARAMETERS) {
    local int2 own_sites[GROUP_SIZE];
    const int row = local_index() % GROUP_ROWS;
    const int run = local_index() / GROUP_ROWS;
    const int y = get_group_id(0) * GROUP_ROWS + row;
    const int first = run * CEIL_DIV(space.strips, RUNS);
    const int end = min(first + CEIL_DIV(space.strips, RUNS), space.strips);

    if (mask) {
        pack_strips(PASS_IMAGE(mask), space, invert, y, first, end, bits);
    }
    int2 sites = (int2)(walk(space, bits, y, first, end, false, -NO_GAP, 0),
                        walk(space, bits, y, first, end, true, -NO_GAP, 0));
    own_sites[local_index()] = sites;
    local_barrier();
    sites = sites_before(space, own_sites + row, run);
    walk(space, bits, y, first, end, false, sites.x, gaps);
    walk(space, bits, y, first, end, true, sites.y, gaps);
}
