// Voxel means. A work-item gives one point the key of its voxel. Once the host has sorted the keys,
// a work-item averages one voxel, in integers.

#include "cloud/downsample/voxels.h"
#include "cloud/octree/points.h"
#include "common/arithmetic.h"
#include "common/collectives.h"

typedef struct VoxelLattice Lattice;

// POCL's floor is a long routine.
INLINE int floor_to_int(float value) {
    const int toward_zero = (int)value;
    return toward_zero - (value < (float)toward_zero);
}

// floor(coordinate / side) as doubles give it, without doubles. Floats come within a few dozen
// voxels of it, so the exact remainder is small, and arithmetic modulo 2^64 finds it.
INLINE int voxel_along(float coordinate, Lattice lattice) {
    const uint biased_exponent = as_uint(coordinate) >> 23 & 0xff;
    const int shift = (int)biased_exponent - 150 - lattice.exponent;
    if (shift < 0) {
        return as_uint(coordinate) > 0x80000000u ? -1 : 0;
    }
    const ulong digits = (as_uint(coordinate) & 0x007fffff) | 0x00800000;
    const ulong magnitude = shift < 64 ? digits << shift : 0;
    const long side = upsample(lattice.mantissa[1], lattice.mantissa[0]);
    int voxel = floor_to_int(coordinate * lattice.inverse);
    long rest = (as_int(coordinate) < 0 ? -magnitude : magnitude) - (ulong)(long)voxel * side;
    const int correction = floor_to_int((float)rest / (float)side);
    rest -= correction * side;
    const int last_step = (rest >= side) - (rest < 0);
    rest -= last_step * side;
    voxel += correction + last_step;
    // A quotient within half a double's last place of the next whole number is rounded up to it.
    const int binade = 31 - (int)clz(voxel >= 0 ? voxel : ~voxel);
    return voxel + (voxel != -1 && side - rest <= side >> (53 - binade));
}

INLINE ulong voxel_key(float3 point, Lattice lattice) {
    if (!is_finite_point(point)) {
        return ULONG_MAX;
    }
    ulong key = voxel_along(point.x, lattice) - lattice.first[0];
    key = key << lattice.bits[1] | (uint)(voxel_along(point.y, lattice) - lattice.first[1]);
    return key << lattice.bits[2] | (uint)(voxel_along(point.z, lattice) - lattice.first[2]);
}

// `keys` are of 64 bits if they are `wide`.
kernel void encode_voxels(IMAGE(const float, pixels), BUFFER(const int, selection),
                          PointLayout layout, Lattice lattice, int wide, global uint* keys) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint i = item_index();
    if (i >= layout.count) {
        return;
    }
    const ulong key = voxel_key(load_point(points, i), lattice);
    if (wide) {
        ((global ulong*)keys)[i] = key;
    } else {
        keys[i] = (uint)key;
    }
}

kernel void mark_voxel_starts(global const uint* keys, int wide, uint count, global uint* starts) {
    global const ulong* wide_keys = (global const ulong*)keys;
    const uint i = item_index();
    if (i < count) {
        starts[i] = i == 0 || (wide ? wide_keys[i] != wide_keys[i - 1] : keys[i] != keys[i - 1]);
    }
}

// The finite points in the order of their voxels.
typedef struct {
    PointSource points;
    global const uint* order;
    uint size;
    global const uint* firsts; // where each voxel starts in that order
    uint count;
    float scale; // from an offset to fixed point
} Voxels;

INLINE uint voxel_end(Voxels voxels, uint voxel) {
    return voxel + 1 < voxels.count ? voxels.firsts[voxel + 1] : voxels.size;
}

// Offsets count from the voxel's first point, so that a lone point keeps all its digits.
INLINE float3 voxel_anchor(Voxels voxels, uint voxel) {
    return load_point(voxels.points, voxels.order[voxels.firsts[voxel]]);
}

// Sums the offsets of every `step`-th point of a voxel from its `skipped`-th on, and labels them.
INLINE long3 sum_offsets(Voxels voxels, uint voxel, uint skipped, uint step, global int* labels) {
    const float3 anchor = voxel_anchor(voxels, voxel);
    const uint end = voxel_end(voxels, voxel);
    long3 sum = 0;
    for (uint i = voxels.firsts[voxel] + skipped; i < end; i += step) {
        const float3 offset = (load_point(voxels.points, voxels.order[i]) - anchor) * voxels.scale;
        sum += (long3)((long)offset.x, (long)offset.y, (long)offset.z);
        labels[voxels.order[i]] = voxel;
    }
    return sum;
}

INLINE void store_mean(Voxels voxels, uint voxel, long3 sum, global float* means) {
    const float count = voxel_end(voxels, voxel) - voxels.firsts[voxel];
    const float3 total = (float3)((float)sum.x, (float)sum.y, (float)sum.z);
    const float share = exact_divide(1, count) * exact_divide(1, voxels.scale);
    vstore3(voxel_anchor(voxels, voxel) + total * share, voxel, means);
}

kernel void average_voxels(IMAGE(const float, pixels), BUFFER(const int, selection),
                           PointLayout layout, global const uint* order, uint size,
                           global const uint* firsts, uint count, float scale, global float* means,
                           global int* labels) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const Voxels voxels = {points, order, size, firsts, count, scale};
    const uint voxel = item_index();
    if (voxel < count && voxel_end(voxels, voxel) - firsts[voxel] <= kLongVoxel) {
        store_mean(voxels, voxel, sum_offsets(voxels, voxel, 0, 1, labels), means);
    }
}

// The voxel that holds the point at `place` of the order.
INLINE uint voxel_at(Voxels voxels, uint place) {
    uint low = 0;
    for (uint high = voxels.count; high - low > 1;) {
        const uint middle = low + (high - low) / 2;
        low = voxels.firsts[middle] <= place ? middle : low;
        high = low == middle ? high : middle;
    }
    return low;
}

// A long voxel covers a multiple of kLongVoxel. The group with the first such multiple takes it.
GROUP_KERNEL void average_long_voxels(IMAGE(const float, pixels), BUFFER(const int, selection),
                                      PointLayout layout, global const uint* order, uint size,
                                      global const uint* firsts, uint count, float scale,
                                      global float* means, global int* labels) {
    local long shared[3];
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const Voxels voxels = {points, order, size, firsts, count, scale};
    const uint place = get_group_id(0) * kLongVoxel;
    const uint voxel = voxel_at(voxels, place);
    if (place - firsts[voxel] >= kLongVoxel ||
        voxel_end(voxels, voxel) - firsts[voxel] <= kLongVoxel) {
        return;
    }
    const long3 own = sum_offsets(voxels, voxel, local_index(), GROUP_SIZE, labels);
    long sum[3] = {own.x, own.y, own.z};
    group_reduce_add_longs(sum, 3, shared);
    if (local_index() == 0) {
        store_mean(voxels, voxel, (long3)(sum[0], sum[1], sum[2]), means);
    }
}
