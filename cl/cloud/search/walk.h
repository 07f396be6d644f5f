// The two ways through the tree, and the distances and rows that all searches share.
#pragma once

#include "cloud/octree/points.h"
#include "common/lanes.h"

typedef struct OctreeRequest Request;

typedef struct {
    Cloud cloud;
    global const Node* nodes;
    int root;
} Tree;

#define TREE_PARAMETERS global float *planes, uint plane_size, global const Node *nodes, int root
#define THE_TREE ((Tree){cloud_from(planes, plane_size), nodes, root})

// The one formula, for numbers and vectors. Rounding is monotonic, so applied to the gaps between
// a query and a box, it never exceeds what it gives for a point in that box.
#define SQUARED_LENGTH(x, y, z) ((x) * (x) + (y) * (y) + (z) * (z))

// Squared distances are handled as their bits: those order alike, and NO_RANGE lies below them all.
#define NO_RANGE (-1)
#define INFINITE_RANGE 0x7f800000

// A neighbour as one number that orders by distance, then by index.
typedef ulong Neighbor;

INLINE Neighbor make_neighbor(int distance, int index) {
    return (ulong)(uint)distance << 32 | (uint)index;
}

INLINE int distance_of(Neighbor neighbor) {
    return (int)(neighbor >> 32);
}

INLINE int index_of(Neighbor neighbor) {
    return (int)neighbor;
}

#define NO_NEIGHBOR make_neighbor(INFINITE_RANGE, -1)

INLINE Neighbor neighbor_at(Cloud cloud, int place, float3 query) {
    const float3 offset = cloud_point(cloud, place) - query;
    return make_neighbor(as_int(SQUARED_LENGTH(offset.x, offset.y, offset.z)), cloud.index[place]);
}

INLINE int8 distances_to8(Cloud cloud, int place, float3 query) {
    const float8 x = vload8(0, cloud.x + place) - query.x;
    const float8 y = vload8(0, cloud.y + place) - query.y;
    const float8 z = vload8(0, cloud.z + place) - query.z;
    return as_int8(SQUARED_LENGTH(x, y, z));
}

INLINE float8 eight(global const float* aligned) {
    return *(global const float8*)aligned;
}

// How far a coordinate lies outside each of eight intervals.
INLINE float8 gaps_to(float8 low, float8 high, float coordinate) {
    // As integers, negative floats stay below zero and positive ones keep their order.
    const int8 outside = HIGHER(as_int8(low - coordinate), as_int8(coordinate - high));
    return as_float8(HIGHER(outside, (int8)(0)));
}

INLINE int8 distances_to_boxes(global const Node* node, float3 query) {
    const float8 x = gaps_to(eight(node->low[0]), eight(node->high[0]), query.x);
    const float8 y = gaps_to(eight(node->low[1]), eight(node->high[1]), query.y);
    const float8 z = gaps_to(eight(node->low[2]), eight(node->high[2]), query.z);
    return as_int8(SQUARED_LENGTH(x, y, z));
}

INLINE Box box_in_slot(global const Node* node, int slot) {
    return (Box){(float3)(node->low[0][slot], node->low[1][slot], node->low[2][slot]),
                 (float3)(node->high[0][slot], node->high[1][slot], node->high[2][slot])};
}

INLINE int distance_to_box(Box box, float3 query) {
    const int3 outside = max(as_int3(box.low - query), as_int3(query - box.high));
    const float3 gap = as_float3(max(outside, (int3)(0)));
    return as_int(SQUARED_LENGTH(gap.x, gap.y, gap.z));
}

// The greatest squared distance whose rounded root is at most `radius`.
INLINE int range_of(float radius) {
    if (!(radius >= 0)) {
        return NO_RANGE;
    }
    int range = as_int(radius * radius);
    if (range >= as_int(0x1p-100f) && range < as_int(0x1p100f)) {
        range += exact_sqrt(as_float(range + 1)) <= radius;
        range += exact_sqrt(as_float(range + 1)) <= radius;
    }
    return range == INFINITE_RANGE && radius < INFINITY ? range - 1 : range;
}

typedef struct {
    int first;
    int count; // negated if the points coincide
} Leaf;

// Coincident points lie in the order of their indices, so only the first `wanted` can be kept.
INLINE int points_worth_testing(Leaf leaf, int wanted) {
    return leaf.count >= 0 ? leaf.count : LOWER(-leaf.count, wanted);
}

// A walk on a GPU has a limited number of steps, and ends early once `*steps` is negative. On a CPU
// the pointer is null.
INLINE bool take_step(int* steps) {
    return !steps || --*steps >= 0;
}

// Visits leaves depth first, and a node's children from the nearest to the farthest. A child's key
// is its distance with its slot in the lowest bits. The stack holds, for each node with children
// left, the key of the next one.
typedef struct {
    int node; // the next to enter; negative if there is none
    int key;  // of its first child that is not done
    int depth;
    Neighbor worst; // the search has no use for this neighbour or any after it
} Walk;

INLINE Walk start_walk(Tree tree) {
    return (Walk){tree.root, 0, 0, NO_NEIGHBOR};
}

#define SLOT_BITS (OCTREE_CHILDREN - 1)
#define SLOTS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))

INLINE int8 keys_of_children(global const Node* node, float3 query) {
    return (distances_to_boxes(node, query) & ~SLOT_BITS) | SLOTS;
}

INLINE uint lowest_lane(uint8 values) {
    const uint4 four = LOWER(values.lo, values.hi);
    const uint2 two = LOWER(four.lo, four.hi);
    return LOWER(two.x, two.y);
}

// The slot in which a single descent ends, and its node.
INLINE int descend(Tree tree, float3 query, global const Node** node) {
    for (int child = ~tree.root;;) {
        *node = tree.nodes + ~child;
        const int slot = lowest_lane(as_uint8(keys_of_children(*node, query))) & SLOT_BITS;
        child = (*node)->first[slot];
        if (child >= 0) {
            return slot;
        }
    }
}

INLINE uint2 two_lowest(uint8 keys) {
    const uint4 low4 = LOWER(keys.lo, keys.hi);
    const uint4 next4 = HIGHER(keys.lo, keys.hi);
    const uint2 low2 = LOWER(low4.lo, low4.hi);
    const uint2 next2 = min(HIGHER(low4.lo, low4.hi), LOWER(next4.lo, next4.hi));
    return (uint2)(LOWER(low2.x, low2.y), min(HIGHER(low2.x, low2.y), LOWER(next2.x, next2.y)));
}

// Moves to the next child on the stack that is still in range, if the walk is at no node.
INLINE void resume(Walk* walk, int2* stack, int range) {
    while (walk->node < 0 && walk->depth > 0) {
        const int2 entry = stack[--walk->depth];
        walk->key = entry.y;
        walk->node = entry.y <= (range | SLOT_BITS) ? entry.x : -1;
    }
}

// From far away all points are equally near. Only their indices can then rule a child out.
INLINE bool loses_all_ties(global const Node* node, int key, float3 query, Neighbor worst) {
    if ((key | SLOT_BITS) < distance_of(worst)) {
        return false;
    }
    const int slot = key & SLOT_BITS;
    const int distance = distance_to_box(box_in_slot(node, slot), query);
    return make_neighbor(distance, node->least_index[slot]) > worst;
}

// Takes the node's next child. Returns that child's key if it is a leaf in range, else -1.
INLINE int advance(Tree tree, float3 query, int range, Walk* walk, int2* stack, Leaf* leaf) {
    const int last_key = range | SLOT_BITS;
    global const Node* node = tree.nodes + walk->node;
    // Children that were visited already wrap around, and so come after all others.
    const int8 keys = keys_of_children(node, query);
    const int2 next = as_int2(two_lowest(as_uint8(keys - walk->key)) + (uint)walk->key);
    if (next.y <= last_key && next.y > walk->key) {
        stack[walk->depth++] = (int2)(walk->node, next.y);
    }
    *leaf = (Leaf){node->first[next.x & SLOT_BITS], node->count[next.x & SLOT_BITS]};
    const bool in_range = next.x <= last_key && !loses_all_ties(node, next.x, query, walk->worst);
    walk->node = in_range ? ~leaf->first : -1;
    walk->key = 0;
    return in_range && leaf->first >= 0 ? next.x : -1;
}

// Finds the next leaf that may hold a point within `range`, which must not grow between calls.
INLINE bool next_nearest_leaf(Tree tree, float3 query, int range, Walk* walk, int2* stack,
                              Leaf* leaf, int* steps) {
    int key = -1;
    do {
        resume(walk, stack, range);
        if (walk->node < 0 || !take_step(steps)) {
            break;
        }
        key = advance(tree, query, range, walk, stack, leaf);
    } while (key < 0);
    return key >= 0;
}

// Visits the leaves within a fixed range in any order, which takes less work. The stack holds, for
// each node with children left, a mask of them.
typedef struct {
    int node;
    uint children;
    int depth;
} Sweep;

INLINE uint children_in_range(global const Node* node, float3 query, int range) {
    return lane_bits8(distances_to_boxes(node, query) <= range);
}

INLINE Sweep start_sweep(Tree tree, float3 query, int range) {
    return (Sweep){tree.root, children_in_range(tree.nodes + tree.root, query, range), 0};
}

// The slot in sweep->node of the next child in range, or -1 at the end.
INLINE int next_slot(Sweep* sweep, int2* stack) {
    if (sweep->children == 0) {
        if (sweep->depth == 0) {
            return -1;
        }
        const int2 entry = stack[--sweep->depth];
        sweep->node = entry.x;
        sweep->children = entry.y;
    }
    const int slot = lowest_bit(sweep->children);
    sweep->children &= sweep->children - 1;
    return slot;
}

INLINE void enter_node(Tree tree, int node, float3 query, int range, Sweep* sweep, int2* stack) {
    stack[sweep->depth] = (int2)(sweep->node, sweep->children);
    sweep->depth += sweep->children != 0;
    sweep->node = node;
    sweep->children = children_in_range(tree.nodes + node, query, range);
}

INLINE bool lies_within(Box box, float3 query, int range) {
    const float3 reach = HIGHER(query - box.low, box.high - query);
    return as_int(SQUARED_LENGTH(reach.x, reach.y, reach.z)) <= range;
}

// With a `count`, children that are in range as a whole are added to it and left out.
INLINE bool next_leaf_in_range(Tree tree, float3 query, int range, Sweep* sweep, int2* stack,
                               Leaf* leaf, int* count, int* steps) {
    for (int slot; take_step(steps) && (slot = next_slot(sweep, stack)) >= 0;) {
        global const Node* node = tree.nodes + sweep->node;
        *leaf = (Leaf){node->first[slot], node->count[slot]};
        if (count && (leaf->first >= 0 ? leaf->count < 0
                                       : lies_within(box_in_slot(node, slot), query, range))) {
            *count += abs(leaf->count);
        } else if (leaf->first >= 0) {
            return true;
        } else {
            enter_node(tree, ~leaf->first, query, range, sweep, stack);
        }
    }
    return false;
}
