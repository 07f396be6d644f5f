// Marks the points at which leaves start, lists the leaves, and puts a box around each.

#include "cloud/octree/morton.h"
#include "cloud/octree/steps/cells.h"
#include "common/atomics.h"

GROUP_KERNEL void mark_leaves(global const uchar* gaps, global const Bounds* bounds,
                              global uchar* starts, global uint* group_counts,
                              global Tally* tally) {
    local uint scratch[kGroupScratch];
    const uint found = mark_share(gaps, bounds->finite_points, kOctreeLeafPoints, starts, scratch);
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
    local uint scratch[kGroupScratch];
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
    leaf += group_scan_exclusive_add(found, scratch, &unused);
    // A point that starts no leaf is overwritten by the next that does; this spares a branch.
    for (uint i = begin, last = leaf + found; leaf < last; ++i) {
        first_points[leaf] = i;
        leaf += starts[i];
    }
}

// A work-item bounds a leaf, or lists it for bound_long_leaves.
GROUP_KERNEL void bound_leaves(global float* planes, uint plane_size, global const uchar* gaps,
                               global const int* first_points, global Tally* tally,
                               global Child* leaves, global uchar* leaf_gaps,
                               global int* long_leaves, global int* crowded_counts) {
    local uint scratch[kGroupScratch];
    const Cloud cloud = cloud_from(planes, plane_size);
    const uint leaf_count = tally->leaves;
    const Share share = group_share(leaf_count);
    uint depth_sum = 0;
    for (uint leaf = first_own(share); leaf < share.end; leaf += GROUP_SIZE) {
        const int first = first_points[leaf];
        const int end = leaf + 1 < leaf_count ? first_points[leaf + 1] : tally->finite_points;
        Box box = empty_box();
        int least_index = INT_MAX;
        if (end - first > kOctreeCrowdedPoints) {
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
    depth_sum = group_reduce_add(depth_sum, scratch);
    if (local_index() == 0) {
        wide_add((global long*)tally->depth_sum, depth_sum);
    }
}

// A group bounds each long leaf, and finds it either coincident or crowded.
GROUP_KERNEL void bound_long_leaves(global float* planes, uint plane_size,
                                    global const int* long_leaves, global Tally* tally,
                                    global Child* leaves, global int* crowded_counts) {
    local uint scratch[kGroupScratch];
    const Cloud cloud = cloud_from(planes, plane_size);
    for (int n = get_group_id(0); n < tally->long_leaves; n += get_num_groups(0)) {
        global Child* leaf = leaves + long_leaves[n];
        const int count = leaf->count;
        const Share share = {leaf->first, leaf->first + count};
        Box box = empty_box();
        for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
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
