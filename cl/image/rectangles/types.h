// What the host and the kernels of the rectangle search share. Lengths are in pixels of the
// reduced picture unless they say otherwise.
#pragma once

#ifndef __OPENCL_VERSION__
namespace ocellus::detail::quads {
#endif

enum {
    kMapMargin = 2, // as far as a probe samples past the border
    kProfileShift = 4,
    kProfileWordLength = 1 << kProfileShift, // pixels along a line for each word of its profile
    kMostProfileWords = 256, // enough for the diagonal of the largest reduced picture
    kTurnsPerLine = 12,      // the best corners that are tried at the end of a line
    kQuadsPerLine = 5,       // the best by each of three ratings: two, two and one
    kLineIdBits = 20,
    kStripWidth = 1024, // of the pixels that a group reduces; no factor is as large
    kPointsPerMapper = 1024,
    kLensMeshCells = 128, // each way; linear steps then follow a strong lens to 0.05 pixels
    kStations = 64,       // on each side
};

// The paper map shows the picture without its print, in cells of a few pixels. A cell's word holds,
// from its lowest byte on: the lightness; red and blue over green, plus 128; and how much darker
// the darkest print is. All are logarithms, so a shadow changes only the first.
enum {
    kUnitsPerOctave = 61,
    kSeeds = 13,
    kTempers = 3, // an outline is traced from each seed in each
    kRays = 128,  // and has a point on each
};

enum { kOnNothing, kOnEdge, kOnBorder };

struct TracedPoint {
    float x, y;
    int lies;
};

// A segment, continued both ways to the picture's border, in one of its two directions. Segment i
// gives track 2i, which has the lighter side on its right, and the reverse, 2i + 1. A rectangle
// lies on the right of its tracks.
struct Track {
    float start_x, start_y;         // of the segment; distances along the track count from here
    float direction_x, direction_y; // a unit vector
    float length;                   // of the segment
    float start_on_line;            // counted from where track 2i enters the picture
    float span;                     // from there to where it leaves
    float weight;                   // 1 if it parts two regions, less at the edge of a thin line
    float least_contrast;           // weaker edges do not continue it; negative for track 2i + 1
    float unused[3];                // so that it loads in vectors of four
};

// Four tracks, clockwise.
struct Hypothesis {
    int tracks[4]; // the first is -1 in an empty slot
};

// A hypothesis that the edges bear out.
struct Candidate {
    // Each side has three pieces, so that it can follow paper that is not flat: x and y of its
    // first corner and of two knots.
    float outline[24];
    float least_contrast[4]; // negative where the outside is the lighter side
    float score;
    float confidence;
    float support;
    int free_ends; // bit 2i: nothing continues side i before its start; bit 2i + 1: after its end
    int is_drawn;  // it runs along thin lines, and is no region
    int slot;      // of its hypothesis; breaks ties
};

// The line that a side follows next to a corner, in pixels of the whole picture.
struct CornerLine {
    float x, y;
    float direction_x, direction_y;
};

struct FittedQuad {
    struct CornerLine sides[4][2]; // at the start and at the end of each
    float knots[16];               // two for each side, as in Candidate::outline
    float score;
    float confidence;
    int free_ends;
    int slot;
};

// The lengths of the two lists that the search appends to.
struct Counts {
    int candidates;
    int kept;
};

// A 3x3 matrix, row by row.
struct Homography {
    float m[9];
};

#ifdef __OPENCL_VERSION__
typedef struct TracedPoint TracedPoint;
typedef struct Track Track;
typedef struct Hypothesis Hypothesis;
typedef struct Candidate Candidate;
typedef struct CornerLine CornerLine;
typedef struct FittedQuad FittedQuad;
typedef struct Counts Counts;
typedef struct Homography Homography;
#else
} // namespace ocellus::detail::quads
#endif
