// Whether each point of the tree has enough others around it. A work-item takes one point, and
// stops counting as soon as it knows.

#include "cloud/search/range_walk.h"

// The points beside it in the tree's order settle most cases without a walk.
INLINE int count_beside(Cloud cloud, int place, int end, int range) {
    enum { kWindow = 32 };
    const float3 point = cloud_point(cloud, place);
    const int first = max(place - kWindow / 2, 0);
    int count = 0;
    for (int n = 0; n < kWindow; n += 8) {
        count += popcount(eight_in_range(cloud, first + n, end, point, range));
    }
    return count;
}

INLINE int count_up_to(Tree tree, float3 point, int range, int wanted) {
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, point, range);
    int count = 0;
    for (Leaf leaf; count < wanted &&
                    next_leaf_in_range(tree, point, range, &walk, stack, &leaf, &count, 0);) {
        const int end = leaf.first + leaf.count;
        for (int place = leaf.first; place < end; place += 8) {
            count += popcount(eight_in_range(tree.cloud, place, end, point, range));
        }
    }
    return count;
}

kernel void mark_dense(global float* planes, uint plane_size, global const Node* nodes, int root,
                       int first, int end, int finite_points, float radius, int wanted,
                       global uchar* dense) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const int place = first + item_index();
    if (place < end) {
        const int range = range_of(radius);
        dense[place] = count_beside(tree.cloud, place, finite_points, range) >= wanted ||
                       count_up_to(tree, cloud_point(tree.cloud, place), range, wanted) >= wanted;
    }
}
