// Orders the points of crowded leaves again, each leaf in a finer grid of its own. The host sorts
// between the two kernels, and then finds the leaves anew.

#include "cloud/octree/morton.h"
#include "cloud/octree/steps/cells.h"

// Gives each point of a crowded leaf a code in that leaf's own grid, below the leaf's number.
GROUP_KERNEL void encode_crowded(global float* planes, uint plane_size, global const Child* leaves,
                                 global const uint* offsets, uint leaf_count, global ulong* codes,
                                 global uint* indices) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(offsets[leaf_count]);
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        uint leaf = 0;
        for (uint rest = leaf_count; rest > 1; rest -= rest / 2) {
            leaf += offsets[leaf + rest / 2] <= i ? rest / 2 : 0;
        }
        const Box box = box_of(leaves + leaf);
        const uint place = leaves[leaf].first + i - offsets[leaf];
        const uint code = morton_code(grid_around(box), cloud_point(cloud, place));
        codes[i] = (ulong)leaf << kOctreeCodeBits | code;
        indices[i] = cloud.index[place];
    }
}

GROUP_KERNEL void gather_crowded(IMAGE(const float, pixels), BUFFER(const int, selection),
                                 PointLayout layout, global const ulong* codes,
                                 global const uint* indices, uint count, global const Child* leaves,
                                 global const uint* offsets, int grid_number, global float* planes,
                                 uint plane_size, global uchar* gaps) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const Cloud cloud = cloud_from(planes, plane_size);
    const Share share = group_share(count);
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        const uint leaf = (uint)(codes[i] >> kOctreeCodeBits);
        const uint rank = i - offsets[leaf];
        const uint place = leaves[leaf].first + rank;
        store_point(cloud, place, load_point(points, indices[i]), indices[i]);
        if (rank > 0) {
            gaps[place] = gap_depth((uint)codes[i - 1], (uint)codes[i], grid_number);
        }
    }
}
