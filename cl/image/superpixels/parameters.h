// What the host tells the superpixel kernels. Both sides include this file.
#pragma once

// One direction of the grid of cells. Cell i starts at i * length / cells, rounded down.
typedef struct {
    int length;
    int cells;
    int whole_step;         // length / cells
    unsigned step_fraction; // what is left of it, in units of 2^-32, rounded up
    unsigned inverse_step;  // cells / length, in units of 2^-32, rounded down
    int sample_step;        // while the centres move, they see one pixel in this many
} Axis;

// Each cell seeds one cluster, and a pixel chooses among the clusters of the 3x3 cells around it.
typedef struct {
    Axis x;
    Axis y;
} Grid;

// What one step of each packed feature costs, as a distance in pixels.
typedef struct {
    float lightness;
    float chroma;
    float depth;
    float normal;
    float missing_depth; // squared: a pixel with depth joins a centre without any
    float border;        // squared: one more pixel side of border, when refining
} Weights;

// The factors of the NASP distance's terms, and of the squares in its update's Gaussians.
typedef struct {
    float color;
    float space;
    float depth;
    float normal;
    float color_falloff;
    float space_falloff;
} NaspWeights;

enum {
    // The pixels that a work-group packs. A GPU's tile is 32 wide with its margin, and what a CPU
    // keeps of its tile's rows fits the first cache. Its height makes the two rows of margin 3%
    // of the work.
    kGpuTileSide = 30,
    kCpuTileWidth = 512,
    kCpuTileHeight = 60,
    // The most cells that a work-group takes side by side.
    kMaxStripCells = 32,
    // A cell's samples lie in at most this many rows: one vector of lanes.
    kSampleRows = 8,
    // Up to this many rows, the groups that paint labels number them without a launch of a scan.
    // Each then keeps the rows' offsets in 9 KB of local memory.
    kMaxUnscannedRows = 2304,
    // A round of refinement takes new means, then sweeps. More gain little boundary recall, and
    // lose compactness.
    kRefiningRounds = 5,
    kHalfSweepsPerRound = 6,
    // The tile that a GPU's group refines fills 31 KB of local memory with its margin.
    kGpuRefinedSide = 64,
    // Packed log depth: steps per doubling, and the doublings from its zero up to one metre.
    kDepthStepsPerOctave = 1024,
    kOctavesBelowMetre = 6,
    // Packed normals: steps per unit.
    kNormalSteps = 31,
    // A cluster's sums, with colour alone and with depth.
    kColorSumFields = 6,
    kDepthSumFields = 11,
};

// Added to the number of labels if some were too large to be measured by their boxes.
#define LARGE_BOX_MARK 0x80000000u
