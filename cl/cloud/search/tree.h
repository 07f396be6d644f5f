// The tree as a search sees it. A slot is the place of a child in its node.
#pragma once

#include "cloud/search/distances.h"

typedef struct {
    Cloud cloud;
    global const Node* nodes;
    int root;
} Tree;

typedef struct {
    int first;
    int count; // negated if the points coincide
} Leaf;

// Coincident points lie in the order of their indices, so only the first `wanted` can be kept.
INLINE int points_worth_testing(Leaf leaf, int wanted) {
    return leaf.count >= 0 ? leaf.count : LOWER(-leaf.count, wanted);
}

INLINE Leaf leaf_in_slot(global const Node* node, int slot) {
    return (Leaf){node->first[slot], node->count[slot]};
}

// A walk on a GPU has a limited number of steps, and ends early once `*steps` is negative. On a CPU
// the pointer is null.
INLINE bool take_step(int* steps) {
    return !steps || --*steps >= 0;
}

// A child's key is its distance with its slot in the lowest bits.
enum { kSlotMask = kOctreeChildren - 1 };

INLINE int8 keys_of_children(global const Node* node, float3 query) {
    return (distances_to_boxes(node, query) & ~kSlotMask) | LANE_NUMBERS8;
}

// The slot in which a single descent ends, and its node.
INLINE int descend(Tree tree, float3 query, global const Node** node) {
    for (int child = ~tree.root;;) {
        *node = tree.nodes + ~child;
        const int slot = least_lane(as_uint8(keys_of_children(*node, query))) & kSlotMask;
        child = (*node)->first[slot];
        if (child >= 0) {
            return slot;
        }
    }
}

// A number that is alike for queries that end their descent near each other.
INLINE uint place_of_descent(Tree tree, float3 query) {
    global const Node* node;
    const int slot = descend(tree, query, &node);
    return node->first[slot];
}
