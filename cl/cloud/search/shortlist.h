// On a CPU, a walk from the root is a long chain of dependent steps. Queries that lie close
// together therefore share one: it lists the leaves that touch a box around them, and each query
// then tests that flat list, eight leaves at a time.
#pragma once

#include "cloud/search/search.h"

// A power of two, so that a leaf's place fits below the bits of its distance.
#define SHORTLIST_LEAVES 128
// Queries share a list while their box is at most this many leaves wide.
#define RUN_SIDE_IN_LEAVES 1.5f
// The list reaches past them by this many expected distances, and by a little in any case.
#define MARGIN_IN_DISTANCES 1.5f
#define LEAST_MARGIN_IN_LEAVES 0.0625f
// A list costs about as much as it saves this many queries.
#define LEAST_RUN 4

// The room past SHORTLIST_LEAVES takes one more node and a vector of padding.
typedef struct {
    float low[3][SHORTLIST_LEAVES + 16];
    float high[3][SHORTLIST_LEAVES + 16];
    int first[SHORTLIST_LEAVES + 16];
    int count[SHORTLIST_LEAVES + 16];
    int size; // 0 if there is no list
    Box box;
} Shortlist;

INLINE uint children_touching(global const Node* node, Box box) {
    return lane_bits8((eight(node->low[0]) <= box.high.x) & (eight(node->high[0]) >= box.low.x) &
                      (eight(node->low[1]) <= box.high.y) & (eight(node->high[1]) >= box.low.y) &
                      (eight(node->low[2]) <= box.high.z) & (eight(node->high[2]) >= box.low.z));
}

INLINE void append_lanes(global const void* aligned, uint chosen, void* end) {
    vstore8(pack_lanes(*(global const int8*)aligned, chosen), 0, (int*)end);
}

// Leaves no list if the box touches too many leaves.
INLINE void make_shortlist(Tree tree, Box box, Shortlist* list) {
    int pending[SHORTLIST_LEAVES + 16];
    pending[0] = ~tree.root;
    int size = 0;
    list->size = 0;
    list->box = box;
    for (int next = 0, end = 1; next < end; ++next) {
        global const Node* node = tree.nodes + ~pending[next];
        const uint touching = children_touching(node, box);
        const uint inner = touching & lane_bits8(*(global const int8*)node->first < 0);
        const uint leaves = touching ^ inner;
        append_lanes(node->first, inner, pending + end);
        append_lanes(node->first, leaves, list->first + size);
        append_lanes(node->count, leaves, list->count + size);
        for (int axis = 0; axis < 3; ++axis) {
            append_lanes(node->low[axis], leaves, list->low[axis] + size);
            append_lanes(node->high[axis], leaves, list->high[axis] + size);
        }
        end += popcount(inner);
        size += popcount(leaves);
        if (HIGHER(end, size) > SHORTLIST_LEAVES) {
            return;
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        vstore8((float8)(INFINITY), 0, list->low[axis] + size);
        vstore8((float8)(-INFINITY), 0, list->high[axis] + size);
    }
    list->size = size;
}

// The greatest range within which all points are on the list. It is finite, so padding lies beyond.
INLINE int covered_range(const Shortlist* list, float3 query) {
    const float3 room = LOWER(query - list->box.low, list->box.high - query);
    const float least = LOWER(LOWER(room.x, room.y), room.z);
    return list->size > 0 && least > 0 ? as_int(least * least) - 1 : NO_RANGE;
}

INLINE int8 distances_to_listed(const Shortlist* list, int first, float3 query) {
    const float8 x =
        gaps_to(vload8(0, list->low[0] + first), vload8(0, list->high[0] + first), query.x);
    const float8 y =
        gaps_to(vload8(0, list->low[1] + first), vload8(0, list->high[1] + first), query.y);
    const float8 z =
        gaps_to(vload8(0, list->low[2] + first), vload8(0, list->high[2] + first), query.z);
    return as_int8(SQUARED_LENGTH(x, y, z));
}

INLINE Leaf listed_leaf(const Shortlist* list, int place) {
    return (Leaf){list->first[place], list->count[place]};
}

// Appends to `places` those of the eight leaves from `first` on that are in range.
INLINE int append_places(int8 in_range, int first, int* places, int size) {
    const uint found = lane_bits8(in_range);
    vstore8(pack_lanes(SLOTS + first, found), 0, places + size);
    return size + popcount(found);
}

// Makes the list for as many queries from the first on as lie close together, and returns their
// number. Their neighbours are expected at the squared distance `expected`.
INLINE int plan_run(Tree tree, const Query* queries, int count, float expected, Shortlist* list) {
    global const Node* node;
    const int slot = descend(tree, queries[0].point, &node);
    const float leaf_side = longest_side(box_in_slot(node, slot));
    Box box = {queries[0].point, queries[0].point};
    int length = 1;
    for (; length < count; ++length) {
        const Box grown = grow_box(box, queries[length].point, queries[length].point);
        if (!(longest_side(grown) <= RUN_SIDE_IN_LEAVES * leaf_side)) {
            break;
        }
        box = grown;
    }
    const float margin = MARGIN_IN_DISTANCES * sqrt(expected) + LEAST_MARGIN_IN_LEAVES * leaf_side;
    if (length < LEAST_RUN || !(margin < INFINITY)) {
        list->size = 0;
        return LOWER(LEAST_RUN, count);
    }
    make_shortlist(tree, (Box){box.low - margin, box.high + margin}, list);
    return length;
}
