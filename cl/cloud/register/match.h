// Finds the target's nearest point to each moved point of the source. A work-item takes one point.
// Its match of the step before bounds the search, and is mostly the answer again.
#pragma once

#include "cloud/register/step.h"
#include "cloud/search/nearest_walk.h"

// The nearer of `best` and the leaf's nearest point. Each shape has its own.
INLINE Neighbor improve_in_leaf(Cloud cloud, Leaf leaf, float3 point, Neighbor best);

// `sources` and `matches` go by the source's places, `targets` by the target's indices.
kernel void match_points(global float* planes, uint plane_size, global const Node* nodes, int root,
                         int first, int end, global const float* targets, global float* sources,
                         uint source_plane_size, Step step, global int* matches) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const int turn = first + item_index();
    if (turn >= end) {
        return;
    }
    const int place = turn * step.stride;
    const float3 point = moved(&step, cloud_point(cloud_from(sources, source_plane_size), place));
    Neighbor best = make_neighbor(as_int(step.max_distance * step.max_distance), -1);
    if (matches[place] >= 0) {
        const float distance = squared_length(vload3(matches[place], targets) - point);
        best = min(best, make_neighbor(as_int(distance), matches[place]));
    }
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
    walk.worst = best;
    for (Leaf leaf; is_finite_point(point) &&
                    next_nearest_leaf(tree, point, distance_of(best), &walk, stack, &leaf, 0);) {
        walk.worst = best = improve_in_leaf(tree.cloud, leaf, point, best);
    }
    matches[place] = index_of(best);
}
