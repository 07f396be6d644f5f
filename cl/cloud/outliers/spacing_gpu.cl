// Each point's mean distance to its nearest others, GPU shape. A work-item takes one point. A mean
// needs no indices, so it keeps only the CAPACITY least squared distances, in registers, and
// inserting one costs two instructions for each.

#include "cloud/outliers/spacing.h"
#include "cloud/search/gpu/leaf.h"

// The points around it in the tree's order bound the search before it begins.
enum { kWindow = 2 * CAPACITY };

INLINE void insert_distance(int* list, int distance) {
#pragma unroll
    for (int i = CAPACITY - 1; i > 0; --i) {
        list[i] = max(list[i - 1], min(list[i], distance));
    }
    list[0] = min(list[0], distance);
}

// Only what is nearer than the last entry can change the mean.
INLINE int range_of_distances(const int* list) {
    return list[CAPACITY - 1] - 1;
}

INLINE void read_points(Cloud cloud, int first, int end, float3 point, int* list) {
    for (int block = quad_start(first); block < (first < end ? end : 0); block += kBlockPoints) {
        for (uint near = points_in_range(cloud, block, first, end, point, range_of_distances(list));
             near != 0; near &= near - 1) {
            insert_distance(list, distance_of(neighbor_at(cloud, block + lowest_bit(near), point)));
        }
    }
}

// A point whose walk takes more than `steps` gives up, and so then do all later ones.
kernel void measure_spacings(global float* planes, uint plane_size, global const Node* nodes,
                             int root, int first, int end, int finite_points, int k, int steps,
                             global float* spacings, global int* notes) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const int place = first + item_index();
    if (place >= end || shared_read(notes + kGaveUp)) {
        return;
    }
    const float3 point = cloud_point(tree.cloud, place);
    int list[CAPACITY];
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        list[i] = i < CAPACITY - k - 1 ? 0 : kInfiniteRange;
    }
    const int window = quad_start(max(place - kWindow / 2, 0));
    const int window_end = min(window + kWindow, finite_points);
    for (int i = window; i < window_end; ++i) {
        insert_distance(list, distance_of(neighbor_at(tree.cloud, i, point)));
    }
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
    for (Leaf leaf;
         next_nearest_leaf(tree, point, range_of_distances(list), &walk, stack, &leaf, &steps);) {
        const int leaf_end = leaf.first + points_worth_testing(leaf, k + 1 + kWindow);
        steps -= (leaf_end - leaf.first) / kBlockPoints;
        if (steps >= 0) {
            read_points(tree.cloud, leaf.first, min(leaf_end, window), point, list);
            read_points(tree.cloud, max(leaf.first, window_end), leaf_end, point, list);
        }
    }
    float sum = 0;
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        sum += exact_sqrt(as_float(list[i]));
    }
    note_spacing(exact_divide(sum, k), spacings + place, notes);
    if (steps < 0) {
        atomic_or(notes + kGaveUp, 1);
    }
}
