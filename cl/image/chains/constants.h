// The numbers that the host and the kernels of the edge and polyline stages share.
#pragma once

enum {
    // The gradient at a sharp step from black to white: 14-bit levels times the 10/16 of the blur
    // that a central difference spans.
    kFullGradient = 255 * 64 * 10 / 16,
    // A chain is followed down to this fraction of the contrast that it must reach.
    kHysteresis = 2,
    // Edge pixels are recorded in two 32-bit words for each run of this many pixels of a row.
    kRunLength = 64,
    // Positions are found in this fraction of a pixel.
    kSubpixels = 256,

    kGpuTileHeight = 20, // and one run wide; its two stages fill 27 KB of local memory
    kCpuTileWidth = 512, // the rows in flight stay in the first-level cache
    kCpuTileHeight = 64,
    kCpuItemPoints = 1024, // that one work-item links

    // A search for ends loads a whole window from a row's first point, even after the last point.
    kSparePoints = 5,

    // Pointer jumping: the share of points that take part as milestones.
    kPointsPerMilestone = 4,

    // Chains are cut into pieces of this many points first, which bounds the depth of splitting.
    kPieceLength = 512,
    kCpuSplitWindow = 8 * kPieceLength,

    // A refit leaves one vertex in this many of a polyline alone, which bounds what it can undo.
    kPinInterval = 1024,

    // The ends of sides are sorted into cells this wide; the default gap reaches about four.
    kCellSize = 12,
    // One side in this many may cut its row, if the row runs on as far and is not straight.
    kRowCutInterval = 256,
};
