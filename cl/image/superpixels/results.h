// The kernels' side of the records in ocellus/superpixels.hpp.
#pragma once

enum { kNoSuperpixel = -1, kNoPiece = -1 };

typedef struct {
    int pixels;
    float x, y;
    float red, green, blue;
    int left, top, width, height;
} Superpixel;

typedef struct {
    int points;
    float x, y, z;
    float normal_x, normal_y, normal_z;
    float coherence;
} SuperpixelSurface;
