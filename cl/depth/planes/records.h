// What the plane kernels and the host share.
//
// Planes are fitted in the space of rays (x, y) = (X / Z, Y / Z) and inverse depth w = 1 / Z. There
// a plane is w = a x + b y + c, and a triangulating sensor's noise is the same at every range.
#pragma once

// A pixel's terms are 1, x, y and w, and for the test of flatness three quadratic ones. A region
// keeps the sums of all their pairwise products, as integers, so that order does not matter.
enum {
    kPlaneTerms = 4,
    kQuadricTerms = 7,
    kPlaneSums = kPlaneTerms * (kPlaneTerms + 1) / 2,
    kQuadricSums = kQuadricTerms * (kQuadricTerms + 1) / 2,
    // A superpixel's pixels may join its own plane or one of the three largest beside it.
    kNearbyPlanes = 4,
    // A region's number shares a word with the cost of merging into it.
    kRegionBits = 16,
};

struct PlaneSettings {
    float noise;       // 0 until it is measured
    float least_noise; // for the measurement
    float merge_tolerance, snap_tolerance;
    float max_bend; // radians
    int min_pixels;
};

// A region's least-squares plane.
struct PlanePatch {
    int count;
    float x, y, w;    // means
    float xx, xy, yy; // covariances
    float a, b;
    float error; // the mean squared residual of w; negative if there is no plane
};

struct MergeSummary {
    float noise;
    int regions;
    int is_unfinished; // the launch ran out of rounds
};

// A launch merges for a bounded number of rounds, and the next carries on.
struct MergeTurn {
    int is_first;
    int rounds; // in a first turn of merge_superpixels, more than the warm-up's
};
