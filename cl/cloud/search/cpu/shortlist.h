// On a CPU, a walk from the root is a long chain of dependent steps. A packet of queries that lie
// close together therefore shares one: it lists the leaves that touch a box around them, and each
// query then tests that shortlist, eight leaves at a time.
#pragma once

#include "cloud/search/queries.h"
#include "cloud/search/tree.h"

enum {
    kShortlistLeaves = 128, // a power of two, so that a place fits below the bits of a distance
    kShortlistRoom = kShortlistLeaves + 16, // takes one more node and a vector of padding
};

typedef struct {
    float low[3][kShortlistRoom];
    float high[3][kShortlistRoom];
    int first[kShortlistRoom];
    int count[kShortlistRoom];
    int size; // 0 if there is no list
    Box box;
} Shortlist;

INLINE uint children_touching(global const Node* node, Box box) {
    return lane_bits8(
        (load_slots(node->low[0]) <= box.high.x) & (load_slots(node->high[0]) >= box.low.x) &
        (load_slots(node->low[1]) <= box.high.y) & (load_slots(node->high[1]) >= box.low.y) &
        (load_slots(node->low[2]) <= box.high.z) & (load_slots(node->high[2]) >= box.low.z));
}

// Copies the chosen slots of one field of a node to the end of a list.
INLINE void append_slots(global const void* field, uint chosen, void* end) {
    vstore8(pack_lanes(*(global const int8*)field, chosen), 0, (int*)end);
}

// Leaves no list if the box touches too many leaves.
INLINE void make_shortlist(Tree tree, Box box, Shortlist* list) {
    int pending[kShortlistRoom];
    pending[0] = ~tree.root;
    int size = 0;
    list->size = 0;
    list->box = box;
    for (int next = 0, end = 1; next < end; ++next) {
        global const Node* node = tree.nodes + ~pending[next];
        const uint touching = children_touching(node, box);
        const uint inner = touching & lane_bits8(*(global const int8*)node->first < 0);
        const uint leaves = touching ^ inner;
        append_slots(node->first, inner, pending + end);
        append_slots(node->first, leaves, list->first + size);
        append_slots(node->count, leaves, list->count + size);
        for (int axis = 0; axis < 3; ++axis) {
            append_slots(node->low[axis], leaves, list->low[axis] + size);
            append_slots(node->high[axis], leaves, list->high[axis] + size);
        }
        end += popcount(inner);
        size += popcount(leaves);
        if (HIGHER(end, size) > kShortlistLeaves) {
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
    return list->size > 0 && least > 0 ? as_int(least * least) - 1 : kNoRange;
}

INLINE int8 distances_to_listed(const Shortlist* list, int first, float3 query) {
    const float8 x =
        gaps_to(vload8(0, list->low[0] + first), vload8(0, list->high[0] + first), query.x);
    const float8 y =
        gaps_to(vload8(0, list->low[1] + first), vload8(0, list->high[1] + first), query.y);
    const float8 z =
        gaps_to(vload8(0, list->low[2] + first), vload8(0, list->high[2] + first), query.z);
    return as_int8(squared_lengths8(x, y, z));
}

// The distances of the eight leaves from `first` on, with their places in the lowest bits.
INLINE int8 keys_of_listed(int8 distances, int first) {
    return (distances & -kShortlistLeaves) | (LANE_NUMBERS8 + first);
}

INLINE Leaf listed_leaf(const Shortlist* list, int place) {
    return (Leaf){list->first[place], list->count[place]};
}

// Appends to `places` those of the eight leaves from `first` on that are in range.
INLINE int append_places(int8 in_range, int first, int* places, int size) {
    const uint found = lane_bits8(in_range);
    vstore8(pack_lanes(LANE_NUMBERS8 + first, found), 0, places + size);
    return size + popcount(found);
}

// Queries share a list while their box is at most this many leaves wide.
constant float kPacketSideInLeaves = 1.5f;
// The list reaches past them by this many expected distances, and by a little in any case.
constant float kMarginInDistances = 1.5f;
constant float kLeastMarginInLeaves = 0.125f;
// A list costs about as much as it saves this many queries.
enum { kLeastPacket = 3 };

// Makes the list for as many queries from the first on as lie close together, and returns their
// number. Their neighbours are expected at the squared distance `expected`.
INLINE int plan_packet(Tree tree, const Query* queries, int count, float expected,
                       Shortlist* list) {
    global const Node* node;
    const int slot = descend(tree, queries[0].point, &node);
    const float leaf_side = longest_side(box_in_slot(node, slot));
    Box box = {queries[0].point, queries[0].point};
    int length = 1;
    for (; length < count; ++length) {
        const Box grown = grow_box(box, queries[length].point, queries[length].point);
        if (!(longest_side(grown) <= kPacketSideInLeaves * leaf_side)) {
            break;
        }
        box = grown;
    }
    const float margin = kMarginInDistances * sqrt(expected) + kLeastMarginInLeaves * leaf_side;
    if (length < kLeastPacket || !(margin < INFINITY)) {
        list->size = 0;
        return LOWER(kLeastPacket, count);
    }
    make_shortlist(tree, (Box){box.low - margin, box.high + margin}, list);
    return length;
}
