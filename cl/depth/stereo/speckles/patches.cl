// Joins the tiles' patches, and writes the disparity of those that stay. A work-item takes a pixel.

#include "depth/stereo/speckles/forest.h"

// Each tile has a work-item for each pixel of its top row, and one for each of its left column.
kernel void join_tiles(IMAGE(const int, smoothed), int2 size, int range, global int* parents) {
    const int item = get_global_id(0);
    const bool is_on_top = item / kPatchTile % 2 == 0;
    const int along = item % kPatchTile;
    const int x = item / (2 * kPatchTile) * kPatchTile + (is_on_top ? along : 0);
    const int y = get_global_id(1) * kPatchTile + (is_on_top ? 0 : along);
    const int u = x - !is_on_top;
    const int v = y - is_on_top;
    if (x < size.x && y < size.y && u >= 0 && v >= 0 &&
        are_linked(ROW(smoothed, y)[x], ROW(smoothed, v)[u], range)) {
        unite(parents, shared_read(parents + node_of(size, x, y)),
              shared_read(parents + node_of(size, u, v)));
    }
}

// Points each tile's roots at their patch's, and adds up the tallies there until they are `enough`.
kernel void tally_patches(int2 size, int enough, global int* parents, global int* tallies) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const int node = node_of(size, x, y);
    const int tally = shared_read(tallies + node);
    if (tally != kNoTally) {
        const int root = flatten(parents, node);
        if (root != node && tally > 0 && shared_read(tallies + root) < enough) {
            atomic_add(tallies + root, tally);
        }
    }
}

kernel void write_disparity(IMAGE(const int, smoothed), int2 size, int enough, int min_disparity,
                            global const int* parents, global const int* tallies,
                            IMAGE(float, disparity)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const int root = parents[parents[node_of(size, x, y)]];
    const int steps = (ROW(smoothed, y)[x] >> 1) + min_disparity * kFineSteps;
    const bool stays = tallies[root] >= enough;
    ROW(disparity, y)[x] = stays ? steps * (1.0f / kFineSteps) : as_float(kNoDisparityBits);
}
