// What both shapes of the program for chains share: the linking, and the last step of ordering.
#pragma once

#include "image/chains/links.cl"
#include "image/chains/path.h"

// Copies the points into their order, and the chains into a list of their own size.
kernel void gather_chains(global const float4* points, global const int* order, int point_count,
                          global const Path* chains, int chain_count, global float4* kept_points,
                          global Path* kept_chains) {
    const int first = item_index() * ITEM_POINTS;
    for (int index = first; index < min(first + ITEM_POINTS, point_count); ++index) {
#if LANES == 8
        PREFETCH_FOR_READING(points + order[min(index + 32, point_count - 1)]);
#endif
        kept_points[index] = points[order[index]];
    }
    for (int index = first; index < min(first + ITEM_POINTS, chain_count); ++index) {
        kept_chains[index] = chains[index];
    }
}
