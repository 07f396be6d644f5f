// What the octree's host code and kernels share.
#pragma once

// A Morton cell with more points than this is split.
enum { kOctreeLeafPoints = 24 };
// A finest cell cannot be split. With more points than this it gets a finer grid of its own.
enum { kOctreeCrowdedPoints = 64, kOctreeChildren = 8 };

// A grid has 1024 cells an axis. Grids nest so deep that they span 24 decades of scale at least.
enum { kOctreeCodeBits = 30, kOctreeMaxGrids = 8 };
// Each level of nodes takes in three bits of code or more.
enum { kOctreeMaxLevels = kOctreeMaxGrids * kOctreeCodeBits / 3 + 1 };

// The sorted points are four planes: x, y, z and the caller's index. Each plane has this many
// entries past the last point, so that vector loads need no check. They and all
// non-finite points, which come last, are NaN.
enum { kOctreePadding = 32 };

// How many queries a CPU task serves.
enum { kOctreeTaskQueries = 512 };

// On a GPU, rows up to this length are sorted by counting the smaller entries.
enum { kOctreeShortRow = 256 };

// Places in a buffer of postponed queries: two counters, and then the queries' numbers.
enum { kOctreePostponedCount = 0, kOctreeExtensionsAsked = 1, kOctreePostponedList = 2 };

// A child of a node, in a tight box. `first` is a leaf's first point, or ~n for node n. `count` is
// the number of points below it, negated for a long leaf whose points all coincide.
struct OctreeChild {
    float low[3];
    float high[3];
    int first;
    int count;
    int least_index; // no point below it has a lower one
};

// Eight children, field by field. An unused place is a leaf with no points and an inverted box.
struct OctreeNode {
    float low[3][kOctreeChildren];
    float high[3][kOctreeChildren];
    int first[kOctreeChildren];
    int count[kOctreeChildren];
    int least_index[kOctreeChildren];
};

// The box around the finite points, as ordered keys that start at zero and only rise.
struct OctreeBounds {
    unsigned inverted_low[3];
    unsigned high[3];
    unsigned finite_points;
};

// The counters of one attempt at the hierarchy.
struct OctreeTally {
    int leaves;
    int long_leaves;
    int crowded_points;
    int nodes;
    int root;
    int finite_points;
    // Over all leaves, the bits of code that it takes to part them, in two halves.
    unsigned depth_sum[2];
};

// Where a PointsView's points lie. Distances are in floats.
struct OctreePointLayout {
    unsigned stride;
    unsigned width; // points in a row of the image
    unsigned total; // points in all rows
    unsigned first;
    unsigned count;
};

// Which neighbours a search keeps, and where it writes them.
struct OctreeRequest {
    float radius; // unless each query has its own
    float shrink; // once a row is full, the search radius squared is its worst distance times this
    int descend_once;
    int row_length; // unless the rows have offsets
    int squared;
};

// Where a GPU work-item stopped when its steps were used up.
struct OctreeProgress {
    int node;
    int children; // a walk's key, or a sweep's mask
    int depth;
    int first; // the points of the current leaf that are still to be read
    int end;
    int found;
    int stack[kOctreeMaxLevels][2];
};

// How long a walk in registers may go on. The first few that need more than `steps` get more.
struct OctreeAllowance {
    int steps;
    int extra_steps;
    unsigned extensions;
};
