// The kernels' side of the results in ocellus/freespace.hpp. The occupancy map reads them too.
#pragma once

// The states of a mask's pixel or a grid's cell. The least of several is occupied if any is, and
// free only if all are.
enum { kOccupied = 0, kUnknown = 127, kFree = 255 };

enum { kEndsUnknown, kEndsOpen, kEndsAtObstacle, kEndsAtDrop };

typedef struct {
    int ending;
    int near_row, far_row;
    int foot_row, top_row;
    float near_range, free_range;
    float x, y;
    float height;
} Stixel;
