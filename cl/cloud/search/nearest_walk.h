// Visits leaves depth first, and a node's children from the nearest to the farthest. The stack
// holds, for each node with children left, the key of the next one.
#pragma once

#include "cloud/search/tree.h"

typedef struct {
    int node; // the next to enter; negative if there is none
    int key;  // of its first child that is not done
    int depth;
    Neighbor worst; // the search has no use for this neighbour or any after it
} NearestWalk;

INLINE NearestWalk start_nearest_walk(Tree tree) {
    return (NearestWalk){tree.root, 0, 0, no_neighbor()};
}

INLINE uint2 two_least_lanes(uint8 keys) {
    const uint4 low4 = LOWER(keys.lo, keys.hi);
    const uint4 next4 = HIGHER(keys.lo, keys.hi);
    const uint2 low2 = LOWER(low4.lo, low4.hi);
    const uint2 next2 = min(HIGHER(low4.lo, low4.hi), LOWER(next4.lo, next4.hi));
    return (uint2)(LOWER(low2.x, low2.y), min(HIGHER(low2.x, low2.y), LOWER(next2.x, next2.y)));
}

// Moves to the next child on the stack that is still in range, if the walk is at no node.
INLINE void pop_child(NearestWalk* walk, int2* stack, int range) {
    while (walk->node < 0 && walk->depth > 0) {
        const int2 entry = stack[--walk->depth];
        walk->key = entry.y;
        walk->node = entry.y <= (range | kSlotMask) ? entry.x : -1;
    }
}

// From far away all points are equally near. Only their indices can then rule a child out.
INLINE bool loses_all_ties(global const Node* node, int key, float3 query, Neighbor worst) {
    if ((key | kSlotMask) < distance_of(worst)) {
        return false;
    }
    const int slot = key & kSlotMask;
    const int distance = distance_to_box(box_in_slot(node, slot), query);
    return make_neighbor(distance, node->least_index[slot]) > worst;
}

// Takes the node's next child. Returns that child's key if it is a leaf in range, else -1.
INLINE int take_next_child(Tree tree, float3 query, int range, NearestWalk* walk, int2* stack,
                           Leaf* leaf) {
    const int last_key = range | kSlotMask;
    global const Node* node = tree.nodes + walk->node;
    // Children that were visited already wrap around, and so come after all others.
    const int8 keys = keys_of_children(node, query);
    const int2 next = as_int2(two_least_lanes(as_uint8(keys - walk->key)) + (uint)walk->key);
    if (next.y <= last_key && next.y > walk->key) {
        stack[walk->depth++] = (int2)(walk->node, next.y);
    }
    *leaf = leaf_in_slot(node, next.x & kSlotMask);
    const bool in_range = next.x <= last_key && !loses_all_ties(node, next.x, query, walk->worst);
    walk->node = in_range ? ~leaf->first : -1;
    walk->key = 0;
    return in_range && leaf->first >= 0 ? next.x : -1;
}

// Finds the next leaf that may hold a point within `range`, which must not grow between calls.
INLINE bool next_nearest_leaf(Tree tree, float3 query, int range, NearestWalk* walk, int2* stack,
                              Leaf* leaf, int* steps) {
    int key = -1;
    do {
        pop_child(walk, stack, range);
        if (walk->node < 0 || !take_step(steps)) {
            break;
        }
        key = take_next_child(tree, query, range, walk, stack, leaf);
    } while (key < 0);
    return key >= 0;
}
