// Visits the leaves within a fixed range in any order, which takes less work than visiting the
// nearest first. The stack holds, for each node with children left, a mask of them.
#pragma once

#include "cloud/search/tree.h"

typedef struct {
    int node;
    uint children;
    int depth;
} RangeWalk;

INLINE uint children_in_range(global const Node* node, float3 query, int range) {
    return lane_bits8(distances_to_boxes(node, query) <= range);
}

INLINE RangeWalk start_range_walk(Tree tree, float3 query, int range) {
    return (RangeWalk){tree.root, children_in_range(tree.nodes + tree.root, query, range), 0};
}

// The slot in walk->node of the next child in range, or -1 at the end.
INLINE int next_slot(RangeWalk* walk, int2* stack) {
    if (walk->children == 0) {
        if (walk->depth == 0) {
            return -1;
        }
        const int2 entry = stack[--walk->depth];
        walk->node = entry.x;
        walk->children = entry.y;
    }
    const int slot = lowest_bit(walk->children);
    walk->children &= walk->children - 1;
    return slot;
}

INLINE void enter_node(Tree tree, int node, float3 query, int range, RangeWalk* walk, int2* stack) {
    stack[walk->depth] = (int2)(walk->node, walk->children);
    walk->depth += walk->children != 0;
    walk->node = node;
    walk->children = children_in_range(tree.nodes + node, query, range);
}

// With a `count`, children that are in range as a whole are added to it and left out.
INLINE bool next_leaf_in_range(Tree tree, float3 query, int range, RangeWalk* walk, int2* stack,
                               Leaf* leaf, int* count, int* steps) {
    for (int slot; take_step(steps) && (slot = next_slot(walk, stack)) >= 0;) {
        global const Node* node = tree.nodes + walk->node;
        *leaf = leaf_in_slot(node, slot);
        if (count && (leaf->first >= 0 ? leaf->count < 0
                                       : lies_within(box_in_slot(node, slot), query, range))) {
            *count += abs(leaf->count);
        } else if (leaf->first >= 0) {
            return true;
        } else {
            enter_node(tree, ~leaf->first, query, range, walk, stack);
        }
    }
    return false;
}
