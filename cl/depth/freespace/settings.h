// What the host tells the free-space kernels. Both sides include this file.
#pragma once

enum {
    // Pixel codes keep the range in this many bits, and the class above them.
    kRangeBits = 13,
    // With the state for "no boundary", two columns of Viterbi totals fit in local memory.
    kMaxCells = 2047,

    // A boundary that moves by d cells between columns costs min(d * kStepCost, kJumpCost).
    kJumpCost = 512,
    kStepCost = 32,
    // No state of a column costs more.
    kMaxCost = 4095,
    // A column's states are padded to a multiple of this.
    kStateBlock = 16,
    // On a GPU, each work-group takes this many columns of the Viterbi pass.
    kChunkColumns = 16,
    // Pixel weights are costs times this.
    kWeightScale = 256,

    // Per-pixel and per-cell kernels take a block of this many columns at once, as one vector.
    kLanes = 8,
    // The CPU's cost kernel takes a cache line of evidence at once.
    kCostLanes = 16,
    // The CPU classifies tiles of this size.
    kTileWidth = 512,
    kTileHeight = 32,

    // The ground's surface has this many sectors across the picture, measured in this many rows.
    kPictureSectors = 33,
    kPatchRows = 256,
};

// The rows of the image in which the stixel kernel sums up each column for the grids.
enum { kNearRow, kFarRow, kFirstFreeCell, kLastFreeCell, kStopCell, kSummaryRows };

// Lengths are in metres, and `noise` is one of inverse depth, in 1/m.
struct GridSettings {
    int cells; // of range
    float cell_size;
    int range_shift; // a cell has 2^range_shift steps of a pixel code's range
    float steps_per_metre;
    float noise;
    int is_matched;     // the map is a stereo matcher's, whose false patches can be a lane wide
    int trusts_assumed; // an assumed stance is whole, so what lies at its level is ground
    int frees_beyond;   // ground behind the boundary is free too, if nothing may hang over it
    float min_height, sill_height, clearance;
    float min_drop, cross_fall;
    float max_gap;
    // Both times (range in cells)^2: the cells that noise spreads an obstacle over to each side,
    // and the weight of a hanging pixel.
    float window_growth, hanging_growth;
    int standing_weight;
    int plain_first_row; // -1 unless the plain rule is used
    float plain_threshold;
};

// From rays to pixels. A distorting lens adds a shift, from a table with this many nodes a side.
enum { kLensNodes = 129 };
struct Projection {
    int width, height;
    float fx, fy, cx, cy;
    float inverse_fx, inverse_fy;
    float first_node_x, first_node_y;
    float nodes_per_x, nodes_per_y;
    float sectors_per_column, rings_per_root; // of the surface
};
