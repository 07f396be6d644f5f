// What the host needs to size the buckets of farthest.h. Both sides include this file.
#pragma once

enum {
    // The most buckets that a cloud has on a CPU.
    kCpuBuckets = 1024,
    // On a GPU a crew reads a bucket. It is a sub-group, or else at most this many work-items.
    kMostInPlainCrew = 32,
    // Each of them loads this many points in a step.
    kCrewLoads = 4,
};
