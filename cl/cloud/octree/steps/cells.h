// What the steps of the build share: gaps, the cells between them, and the children that cells
// become.
#pragma once

#include "cloud/octree/box.h"
#include "cloud/octree/points.h"
#include "cloud/octree/share.h"
#include "common/arithmetic.h"
#include "common/target.h"

typedef struct OctreeChild Child;
typedef struct OctreeTally Tally;

// The depths of the gap before the first point, and of one between equal codes.
enum { kOuterGap = 0, kNoGap = 255 };

INLINE uchar gap_depth(uint code_before, uint code, int grid_number) {
    const uint difference = code_before ^ code;
    const int first_bit = clz(difference) - (32 - kOctreeCodeBits) + 1;
    return difference == 0 ? kNoGap : grid_number * kOctreeCodeBits + first_bit;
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
    HELD_ACROSS_BARRIERS uint keys[6] = {~ordered_key(own.low.x), ~ordered_key(own.low.y),
                                         ~ordered_key(own.low.z), ordered_key(own.high.x),
                                         ordered_key(own.high.y), ordered_key(own.high.z)};
#pragma unroll
    for (int i = 0; i < 6; ++i) {
        keys[i] = group_reduce_max(keys[i], scratch);
    }
    return (Box){
        (float3)(from_ordered_key(~keys[0]), from_ordered_key(~keys[1]),
                 from_ordered_key(~keys[2])),
        (float3)(from_ordered_key(keys[3]), from_ordered_key(keys[4]), from_ordered_key(keys[5]))};
}

// Bit n is set if the nth of 32 gaps is shallower than `depth`.
INLINE uint shallower_gaps(global const uchar* gaps, uchar depth) {
    return lane_bits16(vload16(0, gaps) < depth) | lane_bits16(vload16(1, gaps) < depth) << 16;
}

// True if the cell that splits at gap `i` has more than `limit` of the `count` items, so that a
// smaller cell starts here.
INLINE bool starts_cell(global const uchar* gaps, uint count, uint i, uint limit) {
    const uchar depth = gaps[i];
    if (depth == kOuterGap || depth == kNoGap) {
        return depth == kOuterGap;
    }
#if GROUP_SIZE == 1
    if (i >= 32 && i + 32 < count) {
        const uint after = shallower_gaps(gaps + i + 1, depth);
        const uint before = shallower_gaps(gaps + i - 32, depth);
        return lowest_bit(after) + clz(before) + 2 > limit;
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

// Returns how many cells start in the group's share.
INLINE uint mark_share(global const uchar* gaps, uint count, uint limit, global uchar* starts,
                       local uint* scratch) {
    const Share share = group_share(count);
    uint found = 0;
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        const bool start = starts_cell(gaps, count, i, limit);
        starts[i] = start;
        found += start;
    }
    return group_reduce_add(found, scratch);
}
