// What the host and the kernels of content seams share.
#pragma once

enum {
    // One group moves the seams within this many cells. Those on the rim keep their owners.
    kCutTileWidth = 33,
    kCutTileHeight = 31,
    // The length of a seam along a cell's longer side.
    kWholeSide = 256,
};

// The canvas in square cells of 2^shift pixels.
struct CellGrid {
    int shift;
    int columns;
    int rows;
    int canvas_width;
    int canvas_height;
    int closed; // whether the left edge joins the right

    int cell_width; // up to kWholeSide; on a sphere, at the equator
    int cell_height;
    int sphere_height; // in pixels; 0 if the canvas is no sphere
    int first_row;     // the canvas's place on the sphere
};
