// Bounds the points, gives them Morton codes for the host to sort, and gathers them in that order.

#include "cloud/octree/morton.h"
#include "cloud/octree/steps/cells.h"

GROUP_KERNEL void bound_points(IMAGE(const float, pixels), BUFFER(const int, selection),
                               PointLayout layout, global Bounds* bounds) {
    local uint scratch[kGroupScratch];
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const Share share = group_share(layout.count);
    Box box = empty_box();
    uint finite = 0;
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        const float3 point = load_point(points, i);
        if (is_finite_point(point)) {
            box = grow_box(box, point, point);
            ++finite;
        }
    }
    box = group_box(box, scratch);
    finite = group_reduce_add(finite, scratch);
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

// For the cloud, and for queries. A work-item encodes four points at once.
GROUP_KERNEL void encode_points(IMAGE(const float, pixels), BUFFER(const int, selection),
                                PointLayout layout, global const Bounds* bounds,
                                global uint* codes) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const Grid grid = grid_of_bounds(bounds);
    const Share share = group_share(layout.count);
    for (uint first = first_own(share); first < share.end; first += 4 * GROUP_SIZE) {
        // At the end of the share, the work-item's first point stands in for the missing ones.
        const uint4 wished = first + (uint4)(0, 1, 2, 3) * GROUP_SIZE;
        const uint4 i = wished < share.end ? wished : (uint4)(first);
        const float3 a = load_point(points, i.s0);
        const float3 b = load_point(points, i.s1);
        const float3 c = load_point(points, i.s2);
        const float3 d = load_point(points, i.s3);
        const int4 four = morton_codes(grid, (float4)(a.x, b.x, c.x, d.x),
                                       (float4)(a.y, b.y, c.y, d.y), (float4)(a.z, b.z, c.z, d.z));
        codes[i.s0] = four.s0;
        codes[i.s1] = four.s1;
        codes[i.s2] = four.s2;
        codes[i.s3] = four.s3;
    }
}

// Also pads the planes, and measures the gaps.
GROUP_KERNEL void gather_points(IMAGE(const float, pixels), BUFFER(const int, selection),
                                PointLayout layout, global const uint* codes,
                                global const uint* order, global float* planes, uint plane_size,
                                global uchar* gaps) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(plane_size);
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        if (GROUP_SIZE == 1 && i + kPrefetchedPoints < layout.count) {
            prefetch_point(points, order[i + kPrefetchedPoints]);
        }
        if (i < layout.count) {
            const bool finite = codes[i] >> kOctreeCodeBits == 0;
            store_point(cloud, i, finite ? load_point(points, order[i]) : (float3)(NAN), order[i]);
            gaps[i] = i == 0 ? kOuterGap : gap_depth(codes[i - 1], codes[i], 0);
        } else {
            store_point(cloud, i, (float3)(NAN), -1);
        }
    }
}

// Writes each point whole: at the caller's index, or else at its place in the tree.
GROUP_KERNEL void restore_points(global float* planes, uint plane_size, uint count, int by_index,
                                 global float* points) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(count);
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        vstore3(cloud_point(cloud, i), by_index ? (uint)cloud.index[i] : i, points);
    }
}
