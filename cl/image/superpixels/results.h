// The kernels' side of the records in ocellus/superpixels.hpp.
#pragma once

#define NO_SUPERPIXEL (-1)
#define NO_PIECE (-1)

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
