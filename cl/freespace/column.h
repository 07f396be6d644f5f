// Searches along a column of pixel codes.
#pragma once

#include "freespace/view.h"

// The host defines BATCH: how many rows are read before any is looked at. A GPU would otherwise
// wait for memory at every row.

#define UP -1
#define DOWN 1
#define CLASS_BIT(class) (1 << (class))

// The first row from `first` to `last`, both in the picture, whose class is among `classes`; or -1.
INLINE int find_row(IMAGE(const ushort, codes), int column, int first, int last, int direction,
                    int classes) {
    const int steps = (last - first) * direction;
    for (int done = 0; done <= steps; done += BATCH) {
        int found = -1;
#pragma unroll
        for (int i = BATCH - 1; i >= 0; --i) {
            const int row = first + min(done + i, steps) * direction;
            found = (classes & CLASS_BIT(CLASS_OF(ROW(codes, row)[column]))) != 0 ? row : found;
        }
        if (found >= 0) {
            return found;
        }
    }
    return -1;
}
