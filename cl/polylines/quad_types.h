// What the host and the kernels of the rectangle search share. Lengths are in pixels of the
// reduced picture unless they say otherwise.
#pragma once

#ifndef __OPENCL_VERSION__
namespace ocellus::detail::quads {
#endif

enum {
    kMapMargin = 2,          // as far as a probe looks past the border
    kProfileWordLength = 32, // pixels along a line for each word of its profile
    kMostProfileWords = 128, // enough for the diagonal of the largest reduced picture
    kTurnsPerLine = 12,      // the best corners that are tried at the end of a line
    kQuadsPerLine = 5,       // the best by each of three ratings: two, two and one
    kLineIdBits = 20,
    kLensMeshCells = 128, // each way; linear steps then follow a strong lens to 0.05 pixels
};

// A segment, continued both ways to the picture's border.
struct Line {
    float origin_x, origin_y;       // where it enters the picture
    float direction_x, direction_y; // a unit vector, with the lighter side on its right
    float from, to;                 // the segment, as distances from the origin
    float span;                     // where it leaves the picture
    float least_contrast;           // weaker edges do not continue it
    float weight; // 1 if it parts two regions, less if it is the edge of a thin line
};

// Four directed lines, clockwise. Line i has the ids 2i and, reversed, 2i + 1.
struct Hypothesis {
    int lines[4]; // the first is -1 in an empty slot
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
    int slot;      // of its hypothesis; breaks ties
};

struct FittedQuad {
    float corners[8]; // in pixels of the whole picture
    float score;
    float confidence;
    int slot;
};

// A 3x3 matrix, row by row.
struct Homography {
    float m[9];
};

#ifdef __OPENCL_VERSION__
typedef struct Line Line;
typedef struct Hypothesis Hypothesis;
typedef struct Candidate Candidate;
typedef struct FittedQuad FittedQuad;
typedef struct Homography Homography;
#else
} // namespace ocellus::detail::quads
#endif
