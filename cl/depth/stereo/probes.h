// Probes: patches of the left picture that are sought in the right one, along and across the rows.
// Both sides include this file.
#pragma once

enum {
    // A probe is two rows of census words, this far apart.
    kProbeWords = 10,
    kProbeSpacing = 5,
    kProbeBits = kProbeWords * kCensusBits,
    // It is sought this many rows up and down, in segments of a row.
    kProbeRows = 12,
    kSegmentColumns = 32,
};

struct Probes {
    int width, height;
    int across, down; // of their grid
    int segments;     // half of them on each side of the probe
};
