// What the host code and the kernels of voxel means share.
#pragma once

// A voxel with more points than this is averaged by a whole group.
enum { kLongVoxel = 512 };

struct VoxelLattice {
    // A voxel's side is exactly mantissa * 2^exponent, as its double is. The low word comes first.
    unsigned mantissa[2];
    int exponent;
    float inverse;
    // On each axis, the lowest voxel that holds a point, and the bits that count on from there.
    int first[3];
    int bits[3];
};
