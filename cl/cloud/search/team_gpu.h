// Exact search by teams of eight lanes of a warp, whose queries lie close together. A step of a
// lone walk tests eight boxes; a team takes the same step with one box for each lane.
//
// Each lane first reads the points around its own leaf, which bounds its search. The team then
// lists the leaves that touch a box around all eight bounds, and each lane reads those that it
// needs, nearest first. Every lane of the warp must reach every call.
#pragma once

#include "cloud/search/reader_gpu.h"

#if WARP_SIZE

// The lists take local memory away from the cache, so they hold what most teams need and no more.
#define TEAM_NODES (CAPACITY == 1 ? 40 : 96)
#define TEAM_LEAVES (2 * TEAM_NODES)
#define PICKS (CAPACITY == 1 ? 16 : 40)
// A pick is a leaf's place on the team's list, below the leading bits of its distance.
#define PLACE_BITS 255

// The room past each limit takes one more node's children.
typedef struct {
    int nodes[TEAM_NODES + TEAM_SIZE];
    ushort leaves[TEAM_LEAVES + TEAM_SIZE]; // 8 times the place in `nodes`, plus the slot
} TeamList;

typedef struct {
    TeamList lists[GROUP_SIZE / TEAM_SIZE];
    int picks[PICKS * GROUP_SIZE];
    int2 waiting[WAITING_BLOCKS * GROUP_SIZE];
} TeamMemory;

INLINE int team_lane(void) {
    return warp_lane() % TEAM_SIZE;
}

// Bit i is the `condition` of the team's lane i. Unlike team_ballot, it keeps the warp together.
INLINE uint team_votes(bool condition) {
    return warp_ballot(condition) >> team_first_lane() & ((1 << TEAM_SIZE) - 1);
}

INLINE int of_team_lane(int value, int lane) {
    return warp_read(value, team_first_lane() + lane);
}

INLINE Box box_of_team_lane(Box box, int lane) {
#define OF_LANE(v)                                                                                 \
    (float3)(as_float(of_team_lane(as_int(v.x), lane)), as_float(of_team_lane(as_int(v.y), lane)), \
             as_float(of_team_lane(as_int(v.z), lane)))
    return (Box){OF_LANE(box.low), OF_LANE(box.high)};
}

INLINE Box team_box(Box box) {
#pragma unroll
    for (int step = 1; step < TEAM_SIZE; step *= 2) {
        const Box other = box_of_team_lane(box, team_lane() ^ step);
        box = (Box){fmin(box.low, other.low), fmax(box.high, other.high)};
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
        const uint touching = team_votes(boxes_touch(box_in_slot(node, team_lane()), box));
        const int only = of_team_lane(child, 31 - clz(touching));
        const bool descends = popcount(touching) == 1 && only < 0;
        if (!warp_ballot(descends)) {
            return number;
        }
        number = descends ? ~only : number;
    }
}

// The leaf in which a descent ends, widened along the curve to whole quads and to SEED_POINTS.
INLINE Span seed_span(Tree tree, int point_count, float3 query, int wanted) {
    global const Node* node;
    const int slot = descend(tree, query, &node);
    const Leaf leaf = {node->first[slot], node->count[slot]};
    const int length = points_worth_testing(leaf, wanted);
    const int spare = max(SEED_POINTS - length, 0);
    const int first = QUAD_START(max(min(leaf.first - spare / 2, point_count - SEED_POINTS), 0));
    const int end = max(first + SEED_POINTS, QUAD_START(leaf.first + length + 3));
    return (Span){first, min(end, point_count)};
}

// Holds every point within `range`. The margins outweigh rounding and underflow.
INLINE Box box_around(float3 query, int range) {
    const float reach = sqrt(as_float(range)) * (1 + 0x1p-16f) + 0x1p-60f;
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
        const uint inner = team_votes(touches && child < 0);
        const uint leaves = team_votes(touches && child >= 0);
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

// The leaves that a lane means to read, GROUP_SIZE entries apart.
typedef struct {
    local int* entries;
    int count;
} Picks;

// Picks those of the eight listed leaves from `first` on that are in range.
INLINE void pick_leaves(Tree tree, local const TeamList* list, int first, int size, float3 query,
                        int range, Picks* picks) {
    const int own = first + team_lane() < size ? list->leaves[first + team_lane()] : 0;
    const Box box = box_in_slot(tree.nodes + list->nodes[own / TEAM_SIZE], own % TEAM_SIZE);
#pragma unroll
    for (int lane = 0; lane < TEAM_SIZE; ++lane) {
        const int distance = distance_to_box(box_of_team_lane(box, lane), query);
        if (distance <= range && first + lane < size) {
            picks->entries[picks->count++ * GROUP_SIZE] = (distance & ~PLACE_BITS) | (first + lane);
        }
    }
}

// Removes the nearest pick and returns it, or -1 if none is in range. Drops those out of range.
INLINE int take_nearest(Picks* picks, int range) {
    int nearest = picks->count > 0 ? picks->entries[0] : INT_MAX;
    int kept = 0;
    for (int i = 1; i < picks->count; ++i) {
        const int pick = picks->entries[i * GROUP_SIZE];
        const int farther = max(pick, nearest);
        nearest = min(pick, nearest);
        picks->entries[kept * GROUP_SIZE] = farther;
        kept += farther <= (range | PLACE_BITS);
    }
    picks->count = kept;
    return nearest <= (range | PLACE_BITS) ? nearest : -1;
}

// The points of the nearest pick that the seed has left out. Empty if there are no more.
INLINE Span next_span(Tree tree, local const TeamList* list, Picks* picks, int range, int wanted,
                      Span seed) {
    for (int pick; (pick = take_nearest(picks, range)) >= 0;) {
        const int name = list->leaves[pick & PLACE_BITS];
        global const Node* node = tree.nodes + list->nodes[name / TEAM_SIZE];
        const Leaf leaf = {node->first[name % TEAM_SIZE], node->count[name % TEAM_SIZE]};
        const int end = leaf.first + points_worth_testing(leaf, wanted);
        const Span span = leaf.first >= seed.first ? (Span){max(leaf.first, seed.end), end}
                                                   : (Span){leaf.first, min(end, seed.first)};
        if (span.first < span.end) {
            return span;
        }
    }
    return (Span){0, 0};
}

// False if the team's queries reach too many leaves. The list then holds some near points.
INLINE bool search_in_team(Tree tree, int point_count, Query query, int wanted,
                           local TeamMemory* memory, Neighbor* list) {
    const bool asks = query.range != NO_RANGE;
    Tree below = tree;
    below.root = common_node(tree, team_box(asks ? (Box){query.point, query.point} : empty_box()));
    const Span seed = asks ? seed_span(below, point_count, query.point, wanted) : (Span){0, 0};
    Reader reader = read_seed(tree.cloud, seed, memory->waiting + local_index(), query, list);

    local TeamList* listed = memory->lists + local_index() / TEAM_SIZE;
    const Box reach = box_around(query.point, range_of_reader(reader, list, query));
    const int size = list_touching(tree, team_box(reach), listed);
    Picks picks = {memory->picks + local_index(), 0};
    for (int next = 0; warp_ballot(next < size);) {
        do {
            pick_leaves(tree, listed, next, size, query.point, range_of_reader(reader, list, query),
                        &picks);
            next += TEAM_SIZE;
        } while (warp_ballot(next < size) && !warp_ballot(picks.count > PICKS - TEAM_SIZE));
        while (warp_ballot(picks.count > 0)) {
            const int range = range_of_reader(reader, list, query);
            const Span span = next_span(tree, listed, &picks, range, wanted, seed);
            warp_barrier();
            read_span(tree.cloud, span, &reader, query, list);
        }
    }
    settle(tree.cloud, &reader, query, list);
    return size >= 0;
}

#endif
