// A drawing at one bit a pixel, so that one operation decides 32 pixels. The lowest bit is the
// leftmost pixel. A blank word ends each row, and blank rows lie above and below the picture, so
// that a neighbour is always there to be read.
#pragma once

enum {
    kWordPixels = 32,
    kBlankRows = 4, // a gap's far end is two rows away, and its neighbours three
};
