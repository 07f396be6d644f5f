// Builds the tree from the bottom up.
//
// Once the points are in Morton order, all that matters is the depth of the gap before each: the
// number of the first bit in which its code differs from the one before. A cell is a run of points
// between gaps that are shallower than all gaps within it. The largest cells with few enough points
// are the leaves, the largest cells with at most eight leaves are the lowest nodes, and so on.
#include "cloud/octree/points.h"
#include "cloud/octree/share.h"
#include "common/atomics.h"
#include "common/lanes.h"

typedef struct OctreeTally Tally;

#define OUTER_GAP 0
#define NO_GAP 255

INLINE uchar gap_depth(uint code_before, uint code, int grid_number) {
    const uint difference = code_before ^ code;
    const int first_bit = clz(difference) - (32 - OCTREE_CODE_BITS) + 1;
    return difference == 0 ? NO_GAP : grid_number * OCTREE_CODE_BITS + first_bit;
}

INLINE void store_point(Cloud cloud, uint place, float3 point, int index) {
    cloud.x[place] = point.x;
    cloud.y[place] = point.y;
    cloud.z[place] = point.z;
    cloud.index[place] = index;
}

INLINE Box box_of(global const Child* child) {
    return (Box){vload3(0, child->low), vload3(0, child->high)};
}

INLINE void store_child(global Child* child, Box box, int first, int count, int least_index) {
    *child = (Child){{box.low.x, box.low.y, box.low.z},
                     {box.high.x, box.high.y, box.high.z},
                     first,
                     count,
                     least_index};
}

// The six numbers are taken apart before the first barrier: Intel's CPU runtime loses part of
// a negated float3 there (tests/drivers/intel_negated_float3.cl).
INLINE Box group_box(Box own, local uint* scratch) {
    uint keys[6] = {~ordered_key(own.low.x), ~ordered_key(own.low.y), ~ordered_key(own.low.z),
                    ordered_key(own.high.x), ordered_key(own.high.y), ordered_key(own.high.z)};
#pragma unroll
    for (int i = 0; i < 6; ++i) {
        keys[i] = group_max(keys[i], scratch);
    }
    return (Box){
        (float3)(from_ordered_key(~keys[0]), from_ordered_key(~keys[1]),
                 from_ordered_key(~keys[2])),
        (float3)(from_ordered_key(keys[3]), from_ordered_key(keys[4]), from_ordered_key(keys[5]))};
}

GROUP_KERNEL void bound_points(POINTS(points), global Bounds* bounds) {
    local uint scratch[GROUP_SCRATCH];
    const Share share = group_share(POINT_COUNT(points));
    Box box = empty_box();
    uint finite = 0;
    FOR_EACH(i, share) {
        const float3 point = load_point(PASS_POINTS(points), i);
        if (is_finite_point(point)) {
            box = grow_box(box, point, point);
            ++finite;
        }
    }
    box = group_box(box, scratch);
    finite = group_sum(finite, scratch);
    if (local_index() == 0) {
        atomic_max(bounds->inverted_low, ~ordered_key(box.low.x));
        atomic_max(bounds->inverted_low + 1, ~ordered_key(box.low.y));
        atomic_max(bounds->inverted_low + 2, ~ordered_key(box.low.z));
        atomic_max(bounds->high, ordered_key(box.high.x));
        atomic_max(bounds->high + 1, ordered_key(box.high.y));
        atomic_max(bounds->high + 2, ordered_key(box.high.z));
        atomic_add(&bounds->finite_points, finite);
    }
}

// For the cloud, and for queries.
GROUP_KERNEL void encode_points(POINTS(points), global const Bounds* bounds, global uint* codes) {
    const Grid grid = grid_of_bounds(bounds);
    const Share share = group_share(POINT_COUNT(points));
    for (uint first = share.begin + local_index(); first < share.end; first += 4 * GROUP_SIZE) {
        // At the end of the share, the work-item's first point stands in for the missing ones.
        const uint4 wished = first + (uint4)(0, 1, 2, 3) * GROUP_SIZE;
        const uint4 i = wished < share.end ? wished : (uint4)(first);
        const float3 a = load_point(PASS_POINTS(points), i.s0);
        const float3 b = load_point(PASS_POINTS(points), i.s1);
        const float3 c = load_point(PASS_POINTS(points), i.s2);
        const float3 d = load_point(PASS_POINTS(points), i.s3);
        const int4 four = morton_codes(grid, (float4)(a.x, b.x, c.x, d.x),
                                       (float4)(a.y, b.y, c.y, d.y), (float4)(a.z, b.z, c.z, d.z));
        codes[i.s0] = four.s0;
        codes[i.s1] = four.s1;
        codes[i.s2] = four.s2;
        codes[i.s3] = four.s3;
    }
}

GROUP_KERNEL void gather_points(POINTS(points), global const uint* codes, global const uint* order,
                                global float* planes, uint plane_size, global uchar* gaps) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(plane_size);
    FOR_EACH(i, share) {
        if (GROUP_SIZE == 1 && i + PREFETCH_TURNS < POINT_COUNT(points)) {
            prefetch_point(PASS_POINTS(points), order[i + PREFETCH_TURNS]);
        }
        if (i < POINT_COUNT(points)) {
            const bool finite = codes[i] >> OCTREE_CODE_BITS == 0;
            store_point(cloud, i,
                        finite ? load_point(PASS_POINTS(points), order[i]) : (float3)(NAN),
                        order[i]);
            gaps[i] = i == 0 ? OUTER_GAP : gap_depth(codes[i - 1], codes[i], 0);
        } else {
            store_point(cloud, i, (float3)(NAN), -1);
        }
    }
}

// Bit n is set if the nth of 32 gaps is shallower than `depth`.
INLINE uint shallower_gaps(global const uchar* gaps, uchar depth) {
    return lane_bits16(vload16(0, gaps) < depth) | lane_bits16(vload16(1, gaps) < depth) << 16;
}

// True if the cell that splits at gap `i` has more than `limit` of the `count` items, so that a
// new run of items starts here.
INLINE bool starts_run(global const uchar* gaps, uint count, uint i, uint limit) {
    const uchar depth = gaps[i];
    if (depth == OUTER_GAP || depth == NO_GAP) {
        return depth == OUTER_GAP;
    }
#if GROUP_SIZE == 1
    if (i >= 32 && i + 32 < count) {
        const uint after = shallower_gaps(gaps + i + 1, depth);
        const uint before = shallower_gaps(gaps + i - 32, depth);
        return popcount(~after & (after - 1)) + clz(before) + 2 > limit;
    }
#endif
    uint begin = i - 1;
    while (i - begin < limit && gaps[begin] > depth) {
        --begin;
    }
    uint end = i + 1;
    while (end - begin <= limit && end < count && gaps[end] > depth) {
        ++end;
    }
    return end - begin > limit;
}

// Returns how many runs start in the group's share.
INLINE uint mark_share(global const uchar* gaps, uint count, uint limit, global uchar* starts,
                       local uint* scratch) {
    const Share share = group_share(count);
    uint found = 0;
    FOR_EACH(i, share) {
        const bool start = starts_run(gaps, count, i, limit);
        starts[i] = start;
        found += start;
    }
    return group_sum(found, scratch);
}

GROUP_KERNEL void mark_leaves(global const uchar* gaps, global const Bounds* bounds,
                              global uchar* starts, global uint* group_counts,
                              global Tally* tally) {
    local uint scratch[GROUP_SCRATCH];
    const uint found = mark_share(gaps, bounds->finite_points, OCTREE_LEAF_POINTS, starts, scratch);
    if (local_index() == 0) {
        group_counts[get_group_id(0)] = found;
        atomic_add(&tally->leaves, found);
        if (get_group_id(0) == 0) {
            tally->finite_points = bounds->finite_points;
        }
    }
}

// Each work-item takes consecutive points, so that a group needs only one scan.
GROUP_KERNEL void list_leaves(global const uchar* starts, uint count,
                              global const uint* group_counts, global int* first_points) {
    local uint scratch[GROUP_SCRATCH];
    const Share share = group_share(count);
    const uint length = CEIL_DIV(share.end - share.begin, GROUP_SIZE);
    const uint begin = min(share.begin + local_index() * length, share.end);
    const uint end = min(begin + length, share.end);
    uint found = 0;
    for (uint i = begin; i < end; ++i) {
        found += starts[i];
    }
    uint unused;
    uint leaf = sum_of_earlier_groups(group_counts, scratch);
    leaf += group_exclusive_sum(found, scratch, &unused);
    // A point that starts no leaf is overwritten by the next that does; this spares a branch.
    for (uint i = begin, last = leaf + found; leaf < last; ++i) {
        first_points[leaf] = i;
        leaf += starts[i];
    }
}

GROUP_KERNEL void bound_leaves(global float* planes, uint plane_size, global const uchar* gaps,
                               global const int* first_points, global Tally* tally,
                               global Child* leaves, global uchar* leaf_gaps,
                               global int* long_leaves, global int* crowded_counts) {
    local uint scratch[GROUP_SCRATCH];
    const Cloud cloud = cloud_from(planes, plane_size);
    const uint leaf_count = tally->leaves;
    const Share share = group_share(leaf_count);
    uint depth_sum = 0;
    FOR_EACH(leaf, share) {
        const int first = first_points[leaf];
        const int end = leaf + 1 < leaf_count ? first_points[leaf + 1] : tally->finite_points;
        Box box = empty_box();
        int least_index = INT_MAX;
        if (end - first > OCTREE_CROWDED_POINTS) {
            long_leaves[atomic_inc(&tally->long_leaves)] = leaf;
        } else {
            for (int i = first; i < end; ++i) {
                box = grow_box(box, cloud_point(cloud, i), cloud_point(cloud, i));
                least_index = LOWER(least_index, cloud.index[i]);
            }
        }
        store_child(leaves + leaf, box, first, end - first, least_index);
        leaf_gaps[leaf] = gaps[first];
        crowded_counts[leaf] = 0;
        depth_sum += gaps[first];
    }
    depth_sum = group_sum(depth_sum, scratch);
    if (local_index() == 0) {
        wide_add((global long*)tally->depth_sum, depth_sum);
    }
}

// A group bounds each long leaf, and finds it either coincident or crowded.
GROUP_KERNEL void bound_long_leaves(global float* planes, uint plane_size,
                                    global const int* long_leaves, global Tally* tally,
                                    global Child* leaves, global int* crowded_counts) {
    local uint scratch[GROUP_SCRATCH];
    const Cloud cloud = cloud_from(planes, plane_size);
    for (int n = get_group_id(0); n < tally->long_leaves; n += get_num_groups(0)) {
        global Child* leaf = leaves + long_leaves[n];
        const int count = leaf->count;
        const Share share = {leaf->first, leaf->first + count};
        Box box = empty_box();
        FOR_EACH(i, share) {
            box = grow_box(box, cloud_point(cloud, i), cloud_point(cloud, i));
        }
        box = group_box(box, scratch);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (local_index() == 0) {
            const bool coincident = all(box.low == box.high);
            store_child(leaf, box, share.begin, coincident ? -count : count, 0);
            crowded_counts[long_leaves[n]] = coincident ? 0 : count;
            atomic_add(&tally->crowded_points, coincident ? 0 : count);
        }
    }
}

// Gives each point of a crowded leaf a code in that leaf's own grid, below the leaf's number.
GROUP_KERNEL void encode_crowded(global float* planes, uint plane_size, global const Child* leaves,
                                 global const uint* offsets, uint leaf_count, global ulong* codes,
                                 global uint* indices) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(offsets[leaf_count]);
    FOR_EACH(i, share) {
        uint leaf = 0;
        for (uint rest = leaf_count; rest > 1; rest -= rest / 2) {
            leaf += offsets[leaf + rest / 2] <= i ? rest / 2 : 0;
        }
        const Box box = box_of(leaves + leaf);
        const uint place = leaves[leaf].first + i - offsets[leaf];
        const float3 p = cloud_point(cloud, place);
        const uint code = morton_codes(grid_around(box), p.xxxx, p.yyyy, p.zzzz).s0;
        codes[i] = (ulong)leaf << OCTREE_CODE_BITS | code;
        indices[i] = cloud.index[place];
    }
}

GROUP_KERNEL void gather_crowded(POINTS(points), global const ulong* codes,
                                 global const uint* indices, uint count, global const Child* leaves,
                                 global const uint* offsets, int grid_number, global float* planes,
                                 uint plane_size, global uchar* gaps) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(count);
    FOR_EACH(i, share) {
        const uint leaf = (uint)(codes[i] >> OCTREE_CODE_BITS);
        const uint rank = i - offsets[leaf];
        const uint place = leaves[leaf].first + rank;
        store_point(cloud, place, load_point(PASS_POINTS(points), indices[i]), indices[i]);
        if (rank > 0) {
            gaps[place] = gap_depth((uint)codes[i - 1], (uint)codes[i], grid_number);
        }
    }
}

// The leaves and nodes that have no parent yet, in Morton order.
typedef struct {
    global Child* children;
    global uchar* gaps;
} Level;

// Makes the run of children from `first` on into a node, and that node into `parent`.
INLINE void make_node(global const Child* children, global const uchar* starts, uint count,
                      uint first, global Node* nodes, global Tally* tally, global Child* parent) {
    const int number = atomic_inc(&tally->nodes);
    global Node* node = nodes + number;
    Box all = empty_box();
    int points = 0;
    int least_index = INT_MAX;
    bool used = true;
    for (uint slot = 0; slot < OCTREE_CHILDREN; ++slot) {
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

// Turns each run that starts in the group's share into one entry of `next`, from `place` on, and
// returns the place after them. A run of one moves up unchanged, unless it must become the root.
INLINE uint merge_share(Level level, global const uchar* starts, uint count, uint place, Level next,
                        global Node* nodes, global Tally* tally, local uint* scratch) {
    const Share share = group_share(count);
    for (uint batch = share.begin; batch < share.end; batch += GROUP_SIZE) {
        const uint i = batch + local_index();
        const bool start = i < share.end && starts[i];
        uint found;
        const uint own = place + group_exclusive_sum(start, scratch, &found);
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
    local uint scratch[GROUP_SCRATCH];
    const uint found = mark_share(gaps, *count, OCTREE_CHILDREN, starts, scratch);
    if (local_index() == 0) {
        group_counts[get_group_id(0)] = found;
    }
}

GROUP_KERNEL void merge_level(global Child* children, global uchar* gaps, global const uint* count,
                              global const uchar* starts, global const uint* group_counts,
                              global Child* next_children, global uchar* next_gaps,
                              global uint* next_count, global Node* nodes, global Tally* tally) {
    local uint scratch[GROUP_SCRATCH];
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
    local uint scratch[GROUP_SCRATCH];
    Level level = {children, gaps};
    Level next = {next_children, next_gaps};
    uint count = *first_count;
    do {
        mark_share(level.gaps, count, OCTREE_CHILDREN, starts, scratch);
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

// Puts the points back into the caller's order.
GROUP_KERNEL void restore_points(global float* planes, uint plane_size, uint count,
                                 global float* points) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(count);
    FOR_EACH(i, share) {
        vstore3(cloud_point(cloud, i), cloud.index[i], points);
    }
}
