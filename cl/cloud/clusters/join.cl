// Joins the core points into sets, and gives each other point the set that reaches it.

#include "cloud/search/range_walk.h"
#include "common/union_find.h"

// In place of a root: there is no core point, or they have different roots.
enum { kNoRoot = -1, kMixedRoots = -2 };

kernel void link_in_order(global float* planes, uint plane_size, int count,
                          global const uchar* cores, float radius, global int* parents) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const int place = item_index();
    if (place >= count) {
        return;
    }
    const int first = max(place - 8, 0);
    uint near = eight_in_range(cloud, first, place, cloud_point(cloud, place), range_of(radius));
    // The nearest in the order leaves the longest unbroken stretches.
    while (near != 0 && !cores[first + 31 - clz(near)]) {
        near ^= 0x80000000u >> clz(near);
    }
    parents[place] = cores[place] && near != 0 ? first + 31 - (int)clz(near) : place;
}

kernel void find_roots(int count, global const uchar* cores, global int* parents,
                       global int* roots) {
    const int place = item_index();
    if (place < count) {
        roots[place] = cores[place] ? flatten(parents, place) : kNoRoot;
    }
}

INLINE int shared_root(int so_far, int root) {
    return so_far == kNoRoot ? root : root == kNoRoot || root == so_far ? so_far : kMixedRoots;
}

INLINE Leaf child_numbered(global const Node* nodes, uint number) {
    return leaf_in_slot(nodes + number / kOctreeChildren, number % kOctreeChildren);
}

// `shared` gets an entry for each slot of each node. Those that hold nodes start as mixed.
kernel void share_leaf_roots(global const Node* nodes, uint node_count, global const int* roots,
                             global int* shared) {
    const uint number = item_index();
    if (number >= node_count * kOctreeChildren) {
        return;
    }
    const Leaf child = child_numbered(nodes, number);
    const int length = child.first < 0 ? 0 : points_worth_testing(child, 1);
    int root = child.first < 0 ? kMixedRoots : kNoRoot;
    for (int i = 0; i < length; ++i) {
        root = shared_root(root, roots[child.first + i]);
    }
    shared[number] = root;
}

kernel void share_node_roots(global const Node* nodes, uint node_count, global const int* before,
                             global int* shared) {
    const uint number = item_index();
    if (number >= node_count * kOctreeChildren) {
        return;
    }
    const Leaf child = child_numbered(nodes, number);
    const int slots = child.first < 0 ? kOctreeChildren : 0;
    int root = child.first < 0 ? kNoRoot : before[number];
    for (int slot = 0; slot < slots; ++slot) {
        root = shared_root(root, before[~child.first * kOctreeChildren + slot]);
    }
    shared[number] = root;
}

// Whether two sets have been joined since their roots were noted. It may miss a union under way.
INLINE bool are_joined(global int* parents, int a, int b) {
    for (int higher = -1; a != b && a != higher;) {
        higher = max(a, b);
        b = min(a, b);
        a = shared_read(parents + higher);
    }
    return a == b;
}

// The sets as they were when the launch began, and the forest in which it joins them.
typedef struct {
    global const int* roots;
    global const int* shared;
    global int* parents;
} Sets;

INLINE void join_leaf(Cloud cloud, Leaf leaf, float3 point, int range, int own, Sets sets) {
    const int end = leaf.first + points_worth_testing(leaf, 1);
    int last_joined = own;
    for (int first = leaf.first; first < end; first += 8) {
        for (uint near = eight_in_range(cloud, first, end, point, range); near != 0;
             near &= near - 1) {
            const int root = sets.roots[first + lowest_bit(near)];
            if (root != kNoRoot && root != own && root != last_joined) {
                if (!are_joined(sets.parents, own, root)) {
                    unite(sets.parents, own, root);
                }
                last_joined = root;
            }
        }
    }
}

// Every `stride`-th point joins the sets of all core points in its range.
kernel void join_neighbors(global float* planes, uint plane_size, global const Node* nodes,
                           int root, int first, int end, int stride, float radius,
                           global const int* roots, global const int* shared, global int* parents) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Sets sets = {roots, shared, parents};
    const int turn = first + item_index();
    if (turn >= end || roots[turn * stride] == kNoRoot) {
        return;
    }
    const int own = roots[turn * stride];
    const float3 point = cloud_point(tree.cloud, turn * stride);
    const int range = range_of(radius);
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, point, range);
    for (int slot; (slot = next_slot(&walk, stack)) >= 0;) {
        const int other = shared[walk.node * kOctreeChildren + slot];
        if (other == kNoRoot || (other != kMixedRoots && are_joined(parents, own, other))) {
            continue;
        }
        global const Node* node = nodes + walk.node;
        const Leaf child = leaf_in_slot(node, slot);
        if (other != kMixedRoots && lies_within(box_in_slot(node, slot), point, range)) {
            unite(parents, own, other);
        } else if (child.first < 0) {
            enter_node(tree, ~child.first, point, range, &walk, stack);
        } else {
            join_leaf(tree.cloud, child, point, range, own, sets);
        }
    }
}

// Of the sets with a core point in range, the one with the lowest index, as scikit-learn chooses.
INLINE int first_set_in_range(Tree tree, float3 point, int range, global const int* roots,
                              global const int* least_indices) {
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, point, range);
    int chosen = kNoRoot;
    for (Leaf leaf; next_leaf_in_range(tree, point, range, &walk, stack, &leaf, 0, 0);) {
        const int end = leaf.first + points_worth_testing(leaf, 1);
        for (int first = leaf.first; first < end; first += 8) {
            for (uint near = eight_in_range(tree.cloud, first, end, point, range); near != 0;
                 near &= near - 1) {
                const int root = roots[first + lowest_bit(near)];
                if (root != kNoRoot &&
                    (chosen == kNoRoot || least_indices[root] < least_indices[chosen])) {
                    chosen = root;
                }
            }
        }
    }
    return chosen;
}

kernel void attach_borders(global float* planes, uint plane_size, global const Node* nodes,
                           int root, int first, int end, float radius, global const int* roots,
                           global const int* least_indices, global int* all_roots) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const int place = first + item_index();
    if (place >= end) {
        return;
    }
    all_roots[place] = roots[place];
    if (roots[place] == kNoRoot) {
        all_roots[place] = first_set_in_range(tree, cloud_point(tree.cloud, place),
                                              range_of(radius), roots, least_indices);
    }
}
