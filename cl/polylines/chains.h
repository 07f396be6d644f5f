// The last step of ordering chains, which both shapes share.
#pragma once

#include "polylines/path.h"

// Copies the points into their order, and the chains into a list of their own size.
kernel void gather_chains(global const float4* points, global const int* order, uint point_count,
                          global const Path* chains, uint chain_count, global float4* kept_points,
                          global Path* kept_chains) {
    const uint index = item_index();
    if (index < point_count) {
        kept_points[index] = points[order[index]];
    }
    if (index < chain_count) {
        kept_chains[index] = chains[index];
    }
}
