// The k nearest points for a k up to CAPACITY, GPU shape: a work-item serves one query and keeps
// its row in registers. Queries come in the order of a curve, so a sub-group reads the same few
// leaves. It searches in teams where the host asks for that, and else, or if the team fails, alone.

#include "cloud/search/gpu/team.h"

typedef struct OctreeAllowance Allowance;

// Gives a walk whose steps are used up some more, once, if few others have asked. A postponed walk
// starts anew, and a search with one far outlier would wait for that.
INLINE bool extend_allowance(Allowance* left, global uint* postponed) {
    if (left->extra_steps > 0 &&
        atomic_inc(postponed + kOctreeExtensionsAsked) < left->extensions) {
        left->steps += left->extra_steps;
    }
    left->extra_steps = 0;
    return left->steps >= 0;
}

// False if it takes too many steps.
INLINE bool search_alone(Tree tree, Query query, int wanted, Request request, Allowance left,
                         global uint* postponed, Neighbor* list) {
    clear_list(list, wanted);
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
    int range = query.range;
    for (Leaf leaf;;) {
        const bool found =
            next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf, &left.steps);
        if (!found && left.steps >= 0) {
            return true;
        }
        const int length = found ? points_worth_testing(leaf, wanted) : 0;
        left.steps -= CEIL_DIV(length, kBlockPoints);
        if (left.steps < 0 && !extend_allowance(&left, postponed)) {
            return false;
        }
        if (found) {
            scan_leaf(tree.cloud, (Span){leaf.first, leaf.first + length}, query, list);
        }
        walk.worst = list[CAPACITY - 1];
        if (index_of(walk.worst) >= 0) {
            range = range_when_full(distance_of(walk.worst), request);
        }
    }
}

GROUP_KERNEL void find_nearest(global float* planes, uint plane_size, global const Node* nodes,
                               int root, IMAGE(const float, pixels), BUFFER(const int, selection),
                               PointLayout layout, global const uint* order, uint begin, uint end,
                               BUFFER(const float, radii), Request request, int in_teams,
                               int point_count, Allowance allowance, global uint* postponed,
                               global const long* offsets, global int* indices,
                               global float* distances) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    const Rows rows = {offsets, indices, distances, request.row_length};
    const uint turn = begin + get_global_id(0);
    const uint number = number_in_turn(order, min(turn, end - 1));
    const int wanted = turn < end ? row_of(rows, number).length : 0;
    Query query = load_query(queries, number);
    query.range = wanted > 0 ? query.range : kNoRange;
    Neighbor list[CAPACITY];
    bool done = false;
    // Beside a longer list, the state of a team would spill.
#if SUB_GROUP_SIZE && (AMPLE_REGISTERS || 16 * CAPACITY <= MOST_REGISTERS)
    local TeamMemory memory;
    if (in_teams) {
        clear_list(list, wanted);
        done = search_in_team(tree, point_count, query, wanted, &memory, list);
        query.range = range_of_list(list, query);
    }
#endif
    if (wanted == 0) {
        return;
    }
    if (done || search_alone(tree, query, wanted, request, allowance, postponed, list)) {
        report_list(list, row_of(rows, number), request);
    } else {
        postpone(postponed, number);
    }
}
