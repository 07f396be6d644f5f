// What the host and the kernels of the distance transforms share.
#pragma once

enum {
    // The image is cut into vertical strips, so that one word holds the sites of a strip's row.
    kStripWidth = 32,
    // A tile is this many rows of a strip. Taller ones share more of their search, but each pixel
    // then tries more sites.
    kTileRows = 16,
    // The words of this many rows of a strip fill 32 bytes, the least that a GPU reads or writes.
    kRowsPerSector = 8,
    // The finest anchors stand this many rows apart.
    kAnchorRows = 256,
    // The tiles in a row that one task of the CPU shape takes.
    kStripsPerTask = 128,
};

// How a distance is held while sites are compared: the values of COST.
#define COST_NARROW 0 // squared pixels in 31 bits
#define COST_WIDE 1   // a weighted sum of squares in 62 bits
#define COST_SPHERE 2

// An image and the surface that it lies on.
struct Space {
    int width;
    int height;
    int strips;
    int strip_pitch; // a plane of words holds a strip's row y at strip * strip_pitch + y
    int period;      // the columns of a full turn, or 0 if nothing wraps

    unsigned int weight_x; // flat: the cost is weight_x dx^2 + weight_y dy^2
    unsigned int weight_y;
    float unit; // flat: the distance at a cost of 1

    int first_row; // sphere: the image's place on its canvas
    int canvas_height;
    int turns_at; // sphere: where two of the tables start (see sphere.h), in floats
    int latitudes_at;
    float bulge; // sphere: 1 / cos(half a strip's angle), or 0 if strips are too wide for that
};

// The part of the image that a transform writes. It may run over the right edge.
struct Window {
    int x;
    int y;
    int width;
    int height;
    int interior; // write only the pixels that are no sites, with negative distances
};
