// What the host and the kernels of the supervoxels share.
#pragma once

enum {
    kMostChannels = 64,
    // Values are rounded to levels from 0 to this, so that they are summed in integers.
    kTopLevel = 65535,
    // The level, the cluster and the label of a voxel that is left out.
    kLeftOut = -1,
    // A cluster's sums are its members, then their x, y, z and channels.
    kPlaceSums = 4,
};

// One axis of the grid of cells. Each cell seeds one cluster, which has its number.
struct Axis {
    int length;
    int cells;
    float step; // the distance from one voxel to the next, in cells' sides
};

struct Grid {
    struct Axis x;
    struct Axis y;
    struct Axis z;
    int channels;
    int samples;      // of each cell; a multiple of 8
    float low;        // the value at level 0
    float gain;       // levels for each unit of value
    float level_step; // the distance from one level to the next
};

// What survey_values finds. The values are ordered keys, and the least is inverted.
struct Survey {
    unsigned int inverted_least;
    unsigned int greatest;
    unsigned int included;
};
