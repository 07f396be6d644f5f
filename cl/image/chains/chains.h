// What both shapes of the program for chains share: the linking, and the copy that ends the
// ordering, in which a work-item takes kItemPoints points and as many chains.
#pragma once

#include "image/chains/links.cl"
#include "image/chains/path.h"

// A CPU asks for a point this many places before it copies it.
enum { kGatherAhead = 32 };

// Copies the points into their order, and the chains into a list of their own size.
kernel void gather_chains(global const float4* points, global const int* order, int point_count,
                          global const Path* chains, int chain_count, global float4* kept_points,
                          global Path* kept_chains) {
    for (int index = item_begin(); index < item_end(point_count); ++index) {
#if LANES == 8
        prefetch_for_reading(points + order[min(index + kGatherAhead, point_count - 1)]);
#endif
        kept_points[index] = points[order[index]];
    }
    for (int index = item_begin(); index < item_end(chain_count); ++index) {
        kept_chains[index] = chains[index];
    }
}
