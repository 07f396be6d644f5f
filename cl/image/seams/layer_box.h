// Where a panorama's layers lie, for the host and the kernels. All layers' coverage is kept in one
// buffer, and so are their depths and their weights.
#pragma once

enum {
    // The canvas is cut into square cells of this side, each with a list of the layers that meet
    // it. A multiple of the strips' width.
    kCellSize = 128,
    // A work-item shares out this many pixels of a column, and looks each layer up once for them.
    kRowsPerItem = 8,
    // Layers start at whole blocks of pixels, so that 32 bits can tell where.
    kPixelsPerBlock = 32,
};

struct LayerBox {
    int x;
    int y;
    int width;
    int height;
    // Its coverage, one bit a pixel: strip s and row y of the layer are word first_word + s *
    // strip_pitch + y. The padding is zero.
    int strip_pitch;
    unsigned int first_word;
    // Its depths and weights, in packed rows, start at pixel kPixelsPerBlock * first_block.
    unsigned int first_block;
};
