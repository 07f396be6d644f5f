// What the host tells the stereo kernels. Both sides include this file.
//
// A pixel has a cell for each disparity, cell 0 being the least. The images of the matching stage
// have `columns` columns, in which the picture's column x is x + kMargin.
#pragma once

enum {
    // The most disparities of a search.
    kCellBits = 10,
    kMaxCells = 1 << kCellBits,

    // A grey picture repeats its outermost pixels this far.
    kGreyBorderX = 24,
    kGreyBorderY = 3,
    // Beside the bits that a picture's 16-bit values use: they are not just bytes times 257.
    kFinerThanBytes = 1 << 16,
    kCensusBits = 30,
    // The cost of a match beyond the right picture: between that of a true match and a false one.
    kOutsideCost = 10,
    // With the greatest cost, a path's total stays below kSaturated.
    kMaxPenalty = 220,
    // Sums of costs stop here.
    kSaturated = 255,

    // A GPU follows paths through a block of this many pixels of a row at once.
    kBlockPixels = 4,
    kMargin = kBlockPixels,
    // The work-items that share a pixel's cells on the way, each a multiple of four.
    kCellSharers = 32,
    // The cells whose sums one group of a GPU holds while it picks the winners.
    kTileCells = 8192,
    // A CPU takes a right pixel's census apart into this many planes.
    kNibbles = 8,
    // The cells of the lines that one task of a CPU follows: they stay in its nearest cache.
    kStripCells = 16384,
    // No CPU's vector has more bytes.
    kWidestVector = 32,

    // The filter's window reaches this far.
    kFilterRadius = 2,
    // The side of the speckle filter's tiles. A row of one fills a word with bits.
    kPatchTile = 32,
    // Filtered disparities count in parts of a pixel.
    kFineSteps = 256,
    // `uniqueness` counts in parts of a sum.
    kUniquenessSteps = 1024,
    // A NaN. NAN itself has different bits on different devices.
    kNoDisparityBits = 0x7fc00000,

    // The pixels between two nodes of a rectification's lattice.
    kNodeSpacing = 4,
};

// The flags of a left pixel's texture. Rounding and JPEG's blocks draw faint patterns on a blank
// wall, and those match.
enum { kNotBlank = 1, kHasContrast = 2 };

// Paths run both ways along an axis. Path 2 * axis goes forward, which is right or down.
enum { kRowAxis, kColumnAxis, kDiagonalAxis, kAntidiagonalAxis };

struct Matching {
    int width, height;
    int columns; // a multiple of 8, with a margin on both sides
    int min_disparity;
    int cells;        // that are searched
    int padded_cells; // that are stored
    int axes;
    int small_penalty, large_penalty;
    int uniqueness;
    int left_right_tolerance;
};

// The rows whose costs are in memory.
struct Band {
    int top, rows;
};
