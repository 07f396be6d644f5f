// Exact search by teams of eight lanes of a warp, whose queries lie close together. A step of a
// lone walk tests eight boxes; a team takes the same step with one box for each lane.
//
// Each lane first reads the points around its own leaf, which bounds its search. The team then
// lists the leaves that touch a box around all eight bounds, and each lane reads those that it
// needs, nearest first. Every lane of the warp must reach every call.
#pragma once

#include "common/warp.h"
#include "octree/list_gpu.h"

#if EMU
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define warp_lane() ((int)get_sub_group_local_id())
#define warp_read(v,l) intel_sub_group_shuffle((uint)(v),(uint)(l)&31)
#define warp_ballot(c) sub_group_reduce_add((uint)(bool)(c)<<warp_lane())
#define warp_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#undef GROUP_KERNEL
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) __attribute__((intel_reqd_sub_group_size(32)))
#endif
#define TEAM_SIZE OCTREE_CHILDREN
#define TEAMS (GROUP_SIZE / TEAM_SIZE)
#ifndef TEAM_NODES
#define TEAM_NODES (CAPACITY == 1 ? 40 : 96)
#endif
#define TEAM_LEAVES (5 * TEAM_NODES / 2)
#ifndef PICKS
#define PICKS (CAPACITY == 1 ? 16 : 32)
#endif
#ifndef SEED_POINTS
#define SEED_POINTS (CAPACITY == 1 ? 0 : 2 * CAPACITY)
#endif
// A leaf is named by its node's place in the team's list and its slot, below a distance's bits.
#define NAME_MASK 1023

typedef struct {
    int nodes[TEAM_NODES + TEAM_SIZE];
    ushort leaves[TEAM_LEAVES + TEAM_SIZE];
} TeamList;

typedef struct {
    TeamList lists[TEAMS];
    int picks[PICKS][GROUP_SIZE];
} TeamMemory;

typedef struct {
    int first;
    int end;
} Span;

INLINE int team_lane(void) {
    return local_index() % TEAM_SIZE;
}

INLINE uint team_ballot(bool condition) {
    return warp_ballot(condition) >> (warp_lane() & -TEAM_SIZE) & ((1 << TEAM_SIZE) - 1);
}

INLINE float3 team_read(float3 value, int lane) {
    const int source = (warp_lane() & -TEAM_SIZE) + lane;
    return as_float3((uint3)(warp_read(as_uint(value.x), source), warp_read(as_uint(value.y), source),
                             warp_read(as_uint(value.z), source)));
}

INLINE Box team_box(Box box) {
#pragma unroll
    for (int step = 1; step < TEAM_SIZE; step *= 2) {
        box.low = fmin(box.low, team_read(box.low, team_lane() ^ step));
        box.high = fmax(box.high, team_read(box.high, team_lane() ^ step));
    }
    return box;
}

// An unused slot's box is inverted, and touches only an infinite one.
INLINE bool boxes_touch(Box a, Box b) {
    return (a.low.x <= b.high.x) & (a.high.x >= b.low.x) & (a.low.y <= b.high.y) &
           (a.high.y >= b.low.y) & (a.low.z <= b.high.z) & (a.high.z >= b.low.z);
}

// The lowest node above all leaves that touch the box.
INLINE int common_node(Tree tree, Box box) {
    for (int number = tree.root;;) {
        global const Node* node = tree.nodes + number;
        const int child = node->first[team_lane()];
        const uint touching = team_ballot(boxes_touch(box_in_slot(node, team_lane()), box));
        const int only = warp_read(child, (warp_lane() & -TEAM_SIZE) + 31 - clz(touching));
        const bool descends = popcount(touching) == 1 && only < 0;
        if (!warp_ballot(descends)) {
            return number;
        }
        number = descends ? ~only : number;
    }
}

// The leaf in which a descent ends, widened along the curve to SEED_POINTS.
INLINE Span seed_span(Tree tree, int point_count, float3 query, int wanted) {
    global const Node* node;
    const int slot = descend(tree, query, &node);
    const Leaf leaf = {node->first[slot], node->count[slot]};
    const int length = points_worth_testing(leaf, wanted);
    const int spare = max(SEED_POINTS - length, 0);
    const int first = max(min(leaf.first - spare / 2, point_count - SEED_POINTS), 0);
    const int aligned = SEED_POINTS > 0 ? QUAD_START(first) : leaf.first;
    return (Span){aligned, max(min(aligned + SEED_POINTS, point_count), leaf.first + length)};
}

// Holds every point within `range`. The margins outweigh rounding and underflow.
INLINE Box box_around(float3 query, int range) {
    const float reach = native_sqrt(as_float(range)) * (1 + 0x1p-16f) + 0x1p-60f;
    return range == NO_RANGE ? empty_box() : (Box){query - reach, query + reach};
}

// Returns how many leaves touch the box, or -1 if they are too many to list.
INLINE int list_touching(Tree tree, Box box, local TeamList* list) {
    const uint lanes_below = (1 << team_lane()) - 1;
    int node_count = 1;
    int leaf_count = 0;
    list->nodes[0] = tree.root;
    for (int next = 0;; ++next) {
        warp_barrier();
        const bool fits = node_count <= TEAM_NODES && leaf_count <= TEAM_LEAVES;
        const bool busy = fits && next < node_count;
        if (!warp_ballot(busy)) {
            return fits ? leaf_count : -1;
        }
        global const Node* node = tree.nodes + list->nodes[busy ? next : 0];
        const int child = node->first[team_lane()];
        const bool touches = busy & boxes_touch(box_in_slot(node, team_lane()), box);
        const uint inner = team_ballot(touches && child < 0);
        const uint leaves = team_ballot(touches && child >= 0);
        if (touches && child < 0) {
            list->nodes[node_count + popcount(inner & lanes_below)] = ~child;
        }
        if (touches && child >= 0) {
            list->leaves[leaf_count + popcount(leaves & lanes_below)] =
                next * TEAM_SIZE + team_lane();
        }
        node_count += popcount(inner);
        leaf_count += popcount(leaves);
    }
}

INLINE global const Node* node_of(Tree tree, local const TeamList* list, int name) {
    return tree.nodes + list->nodes[name / TEAM_SIZE];
}

// Adds those of eight listed leaves that are in range to the lane's `count` picks.
INLINE int pick_leaves(Tree tree, local const TeamList* list, int first, int size, float3 query,
                       int range, local int* picks, int count) {
    const int own = first + team_lane() < size ? list->leaves[first + team_lane()] : 0;
    const Box own_box = box_in_slot(node_of(tree, list, own), own % TEAM_SIZE);
#pragma unroll
    for (int lane = 0; lane < TEAM_SIZE; ++lane) {
        const Box box = {team_read(own_box.low, lane), team_read(own_box.high, lane)};
        const int distance = distance_to_box(box, query);
        if (distance <= range && first + lane < size) {
            picks[count++ * GROUP_SIZE] = (distance & ~NAME_MASK) | (first + lane);
        }
    }
    return count;
}

// Removes the nearest pick and returns it, or -1 if none is in range. Drops those out of range.
INLINE int take_nearest(local int* picks, int* count, int range) {
    int nearest = *count > 0 ? picks[0] : INT_MAX;
    int kept = 0;
    for (int i = 1; i < *count; ++i) {
        const int pick = picks[i * GROUP_SIZE];
        const int farther = max(pick, nearest);
        nearest = min(pick, nearest);
        picks[kept * GROUP_SIZE] = farther;
        kept += farther <= (range | NAME_MASK);
    }
    *count = kept;
    return nearest <= (range | NAME_MASK) ? nearest : -1;
}

// The points of the nearest pick that the seed has left out. Empty if there are no more.
INLINE Span next_pick(Tree tree, local const TeamList* list, local int* picks, int* count,
                      int range, int wanted, Span seed) {
    Span span = {0, 0};
    for (int pick; span.first >= span.end && (pick = take_nearest(picks, count, range)) >= 0;) {
        const int name = list->leaves[pick & NAME_MASK];
        global const Node* node = node_of(tree, list, name);
        const Leaf leaf = {node->first[name % TEAM_SIZE], node->count[name % TEAM_SIZE]};
        span = (Span){leaf.first, leaf.first + points_worth_testing(leaf, wanted)};
        if (span.first >= seed.first) {
            span.first = max(span.first, seed.end);
        } else {
            span.end = min(span.end, seed.first);
        }
    }
    return span;
}

// False if the team's queries reach too many leaves. The list then holds some near points.
INLINE bool search_in_team(Tree tree, int point_count, Query query, int wanted,
                           local TeamMemory* memory, Neighbor* list) {
    const bool asks = query.range != NO_RANGE;
    Tree below = tree;
    below.root = common_node(tree, team_box(asks ? (Box){query.point, query.point} : empty_box()));
    const Span seed = asks ? seed_span(below, point_count, query.point, wanted) : (Span){0, 0};
#if SEEDSCAN
#define insert_points scan_leaf
#endif
    insert_points(tree.cloud, seed.first, seed.end, query, list);
#if STOP == 1
    return true;
#endif

    local TeamList* listed = memory->lists + local_index() / TEAM_SIZE;
    local int* picks = memory->picks[0] + local_index();
    const Box reach = team_box(box_around(query.point, range_of_list(list, query)));
    const int size = list_touching(tree, reach, listed);
#if STOP == 2
    list[0] += size;
    return true;
#endif
    for (int next = 0; warp_ballot(next < size);) {
        int count = 0;
        do {
            count = pick_leaves(tree, listed, next, size, query.point, range_of_list(list, query),
                                picks, count);
            next += TEAM_SIZE;
        } while (warp_ballot(next < size) && !warp_ballot(count > PICKS - TEAM_SIZE));
#if STOP == 3
        list[0] += count;
        continue;
#endif
        while (warp_ballot(count > 0)) {
            const Span span =
                next_pick(tree, listed, picks, &count, range_of_list(list, query), wanted, seed);
            warp_barrier();
            if (span.first < span.end) {
                scan_leaf(tree.cloud, span.first, span.end, query, list);
            }
        }
    }
#if STOP
    return true;
#endif
    return size >= 0;
}
