// What the host tells the lidar kernels. Both sides include this file.
#pragma once

enum {
    // The plane is sought among at most 2^this of the points.
    kTrialBits = 13,
    kTrialsPerGroup = 64,

    // Each beam of the scan keeps a bit for each of these bins of range, in each of its masks.
    kBins = 256,
    kMaskWords = kBins / 32,
};

// What a beam's masks record as the points are judged, and what is made of that.
enum { kGroundMask, kBlockedMask, kDropMask, kSeenMasks };
enum { kFreeMask, kEdgeMask, kTracedMasks };

// Lengths are in metres.
struct SweepSettings {
    int points;
    int share; // the points that one group takes
    float min_range, max_range;
    float rings_per_root;
    float min_height, clearance, min_drop, max_gap;
    // The map, with the sensor in its middle.
    int width, height;
    float cell_size, cells_per_metre;
};
