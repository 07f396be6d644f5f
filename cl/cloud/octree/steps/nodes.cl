// Merges the leaves into nodes, and those into further nodes, a level at a time up to the root.

#include "cloud/octree/steps/cells.h"

typedef struct OctreeNode Node;

// The leaves and nodes that have no parent yet, in Morton order.
typedef struct {
    global Child* children;
    global uchar* gaps;
} Level;

// Makes the cell of children from `first` on into a node, and that node into `parent`.
INLINE void make_node(global const Child* children, global const uchar* starts, uint count,
                      uint first, global Node* nodes, global Tally* tally, global Child* parent) {
    const int number = atomic_inc(&tally->nodes);
    global Node* node = nodes + number;
    Box all = empty_box();
    int points = 0;
    int least_index = INT_MAX;
    bool used = true;
    for (uint slot = 0; slot < kOctreeChildren; ++slot) {
        const uint i = min(first + slot, count - 1);
        used &= (slot == 0) | ((first + slot < count) & !starts[i]);
        const Child child = children[i];
        for (int axis = 0; axis < 3; ++axis) {
            node->low[axis][slot] = used ? child.low[axis] : INFINITY;
            node->high[axis][slot] = used ? child.high[axis] : -INFINITY;
        }
        node->first[slot] = used ? child.first : 0;
        node->count[slot] = used ? child.count : 0;
        node->least_index[slot] = used ? child.least_index : INT_MAX;
        if (used) {
            all = grow_box(all, vload3(0, child.low), vload3(0, child.high));
            points += abs(child.count);
            least_index = LOWER(least_index, child.least_index);
        }
    }
    store_child(parent, all, ~number, points, least_index);
}

// Turns each cell that starts in the group's share into one entry of `next`, from `place` on, and
// returns the place after them. A cell of one moves up unchanged, unless it must become the root.
INLINE uint merge_share(Level level, global const uchar* starts, uint count, uint place, Level next,
                        global Node* nodes, global Tally* tally, local uint* scratch) {
    const Share share = group_share(count);
    for (uint batch = share.begin; batch < share.end; batch += GROUP_SIZE) {
        const uint i = batch + local_index();
        const bool start = i < share.end && starts[i];
        uint found;
        const uint own = place + group_scan_exclusive_add(start, scratch, &found);
        place += found;
        if (start) {
            next.gaps[own] = level.gaps[i];
            if (i + 1 < count ? starts[i + 1] : count > 1 || level.children[0].first < 0) {
                next.children[own] = level.children[i];
            } else {
                make_node(level.children, starts, count, i, nodes, tally, next.children + own);
            }
        }
    }
    return place;
}

// Only the device knows how many entries a level has: `count`, and `next_count` after the merge.
GROUP_KERNEL void mark_level(global const uchar* gaps, global const uint* count,
                             global uchar* starts, global uint* group_counts) {
    local uint scratch[kGroupScratch];
    const uint found = mark_share(gaps, *count, kOctreeChildren, starts, scratch);
    if (local_index() == 0) {
        group_counts[get_group_id(0)] = found;
    }
}

GROUP_KERNEL void merge_level(global Child* children, global uchar* gaps, global const uint* count,
                              global const uchar* starts, global const uint* group_counts,
                              global Child* next_children, global uchar* next_gaps,
                              global uint* next_count, global Node* nodes, global Tally* tally) {
    local uint scratch[kGroupScratch];
    const uint place = sum_of_earlier_groups(group_counts, scratch);
    const uint end = merge_share((Level){children, gaps}, starts, *count, place,
                                 (Level){next_children, next_gaps}, nodes, tally, scratch);
    if (local_index() == 0 && get_group_id(0) + 1 == get_num_groups(0)) {
        *next_count = end;
    }
}

// One group makes all remaining levels.
GROUP_KERNEL void merge_to_root(global Child* children, global uchar* gaps,
                                global const uint* first_count, global uchar* starts,
                                global Child* next_children, global uchar* next_gaps,
                                global Node* nodes, global Tally* tally) {
    local uint scratch[kGroupScratch];
    Level level = {children, gaps};
    Level next = {next_children, next_gaps};
    uint count = *first_count;
    do {
        mark_share(level.gaps, count, kOctreeChildren, starts, scratch);
        barrier(CLK_GLOBAL_MEM_FENCE);
        count = merge_share(level, starts, count, 0, next, nodes, tally, scratch);
        barrier(CLK_GLOBAL_MEM_FENCE);
        const Level done = level;
        level = next;
        next = done;
    } while (count > 1);
    if (local_index() == 0) {
        tally->root = ~level.children[0].first;
    }
}
