// A layer's box on one level of the canvas's pyramid, for the host and the kernels.
#pragma once

struct Patch {
    int x; // it may run over the right edge of a closed level
    int y;
    int width;
    int height;
    int level_width;
    int level_height;
    int closed; // whether the left edge joins the right
};
