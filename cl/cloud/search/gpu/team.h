// Exact search by teams whose queries lie close together. A step of a lone walk tests a node's
// eight boxes; a team takes the same step with one box for each member.
//
// Each member first reads the points around its own leaf, which bounds its search. The team then
// lists the leaves that touch a box around all eight bounds, and each member picks and reads those
// that it needs, nearest first. The whole sub-group must reach every call.
#pragma once

#include "cloud/search/gpu/reader.h"

#if SUB_GROUP_SIZE

// The lists take local memory away from the cache, so they hold what most teams need and no more.
enum {
    kTeamNodes = CAPACITY == 1 ? 40 : 96,
    kTeamLeaves = 2 * kTeamNodes,
    kMaxPicks = CAPACITY == 1 ? 16 : 40,
};

// A pick is a leaf's place on the team's list, below the leading bits of its distance.
enum { kPlaceMask = 255 };

// The room past each limit takes one more node's children.
typedef struct {
    int nodes[kTeamNodes + kTeamSize];
    ushort leaves[kTeamLeaves + kTeamSize]; // 8 times the place in `nodes`, plus the slot
} TeamList;

typedef struct {
    TeamList lists[GROUP_SIZE / kTeamSize];
    int picks[kMaxPicks * GROUP_SIZE];
    int2 waiting[kWaitingBlocks * GROUP_SIZE];
} TeamMemory;

INLINE float3 point_of_member(float3 point, int member) {
    return (float3)(as_float(team_shuffle_in_step(as_uint(point.x), member)),
                    as_float(team_shuffle_in_step(as_uint(point.y), member)),
                    as_float(team_shuffle_in_step(as_uint(point.z), member)));
}

INLINE Box box_of_member(Box box, int member) {
    return (Box){point_of_member(box.low, member), point_of_member(box.high, member)};
}

// The box around the boxes of all members.
INLINE Box team_box(Box box) {
#pragma unroll
    for (int step = 1; step < kTeamSize; step *= 2) {
        const Box other = box_of_member(box, team_member() ^ step);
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
        const int child = node->first[team_member()];
        const uint touching =
            team_ballot_in_step(boxes_touch(box_in_slot(node, team_member()), box));
        const int only = team_shuffle_in_step(child, 31 - clz(touching));
        const bool descends = popcount(touching) == 1 && only < 0;
        if (!subgroup_any(descends)) {
            return number;
        }
        number = descends ? ~only : number;
    }
}

// The leaf in which a descent ends, widened along the curve to whole quads and to kSeedPoints.
INLINE Span seed_span(Tree tree, int point_count, float3 query, int wanted) {
    global const Node* node;
    const int slot = descend(tree, query, &node);
    const Leaf leaf = leaf_in_slot(node, slot);
    const int length = points_worth_testing(leaf, wanted);
    const int spare = max(kSeedPoints - length, 0);
    const int first = quad_start(max(min(leaf.first - spare / 2, point_count - kSeedPoints), 0));
    const int end = max(first + kSeedPoints, quad_start(leaf.first + length + 3));
    return (Span){first, min(end, point_count)};
}

// Holds every point within `range`. The margins outweigh rounding and underflow.
INLINE Box box_around(float3 query, int range) {
    const float reach = sqrt(as_float(range)) * (1 + 0x1p-16f) + 0x1p-60f;
    return range == kNoRange ? empty_box() : (Box){query - reach, query + reach};
}

// Returns how many leaves touch the box, or -1 if they are too many to list.
INLINE int list_touching(Tree tree, Box box, local TeamList* list) {
    const uint members_below = (1 << team_member()) - 1;
    int node_count = 1;
    int leaf_count = 0;
    list->nodes[0] = tree.root;
    for (int next = 0;; ++next) {
        subgroup_barrier();
        const bool fits = node_count <= kTeamNodes && leaf_count <= kTeamLeaves;
        const bool busy = fits && next < node_count;
        if (!subgroup_any(busy)) {
            return fits ? leaf_count : -1;
        }
        global const Node* node = tree.nodes + list->nodes[busy ? next : 0];
        const int child = node->first[team_member()];
        const bool touches = busy & boxes_touch(box_in_slot(node, team_member()), box);
        const uint inner = team_ballot_in_step(touches && child < 0);
        const uint leaves = team_ballot_in_step(touches && child >= 0);
        if (touches && child < 0) {
            list->nodes[node_count + popcount(inner & members_below)] = ~child;
        }
        if (touches && child >= 0) {
            list->leaves[leaf_count + popcount(leaves & members_below)] =
                next * kTeamSize + team_member();
        }
        node_count += popcount(inner);
        leaf_count += popcount(leaves);
    }
}

// The leaves that a member means to read, GROUP_SIZE entries apart.
typedef struct {
    local int* entries;
    int count;
} Picks;

// Picks those of the eight listed leaves from `first` on that are in range.
INLINE void pick_leaves(Tree tree, local const TeamList* list, int first, int size, float3 query,
                        int range, Picks* picks) {
    const int own = first + team_member() < size ? list->leaves[first + team_member()] : 0;
    const Box box = box_in_slot(tree.nodes + list->nodes[own / kTeamSize], own % kTeamSize);
#pragma unroll
    for (int member = 0; member < kTeamSize; ++member) {
        const int distance = distance_to_box(box_of_member(box, member), query);
        if (distance <= range && first + member < size) {
            picks->entries[picks->count++ * GROUP_SIZE] =
                (distance & ~kPlaceMask) | (first + member);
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
        kept += farther <= (range | kPlaceMask);
    }
    picks->count = kept;
    return nearest <= (range | kPlaceMask) ? nearest : -1;
}

// The points of the nearest pick that the seed has left out. Empty if there are no more.
INLINE Span next_span(Tree tree, local const TeamList* list, Picks* picks, int range, int wanted,
                      Span seed) {
    for (int pick; (pick = take_nearest(picks, range)) >= 0;) {
        const int entry = list->leaves[pick & kPlaceMask];
        global const Node* node = tree.nodes + list->nodes[entry / kTeamSize];
        const Leaf leaf = leaf_in_slot(node, entry % kTeamSize);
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
    const bool asks = query.range != kNoRange;
    Tree below = tree;
    below.root = common_node(tree, team_box(asks ? (Box){query.point, query.point} : empty_box()));
    const Span seed = asks ? seed_span(below, point_count, query.point, wanted) : (Span){0, 0};
    Reader reader = read_seed(tree.cloud, seed, memory->waiting + local_index(), query, list);

    local TeamList* listed = memory->lists + local_index() / kTeamSize;
    const Box reach = box_around(query.point, range_of_reader(reader, list, query));
    const int size = list_touching(tree, team_box(reach), listed);
    Picks picks = {memory->picks + local_index(), 0};
    for (int next = 0; subgroup_any(next < size);) {
        do {
            pick_leaves(tree, listed, next, size, query.point, range_of_reader(reader, list, query),
                        &picks);
            next += kTeamSize;
        } while (subgroup_any(next < size) && !subgroup_any(picks.count > kMaxPicks - kTeamSize));
        while (subgroup_any(picks.count > 0)) {
            const int range = range_of_reader(reader, list, query);
            const Span span = next_span(tree, listed, &picks, range, wanted, seed);
            subgroup_barrier();
            read_span(tree.cloud, span, &reader, query, list);
        }
    }
    flush_reader(tree.cloud, &reader, query, list);
    return size >= 0;
}

#endif
