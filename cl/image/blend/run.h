// A work-item of the pyramids takes a run of RUN pixels of a patch's row. On a GPU that is one
// pixel. On a CPU it is many, and the filters' windows slide along them.
#pragma once

#include "common/arithmetic.h"
#include "image/blend/patch.h"

// Columns and rows count within the patch.
typedef struct {
    int first;
    int end;
    int row;
} Run;

INLINE Run own_run(const struct Patch patch) {
    const int first = get_global_id(0) * RUN;
    const int row = get_global_id(1);
    const Run run = {first, row < patch.height ? min(first + RUN, patch.width) : first, row};
    return run;
}

// The level's column for one of the patch.
INLINE int level_column(const struct Patch patch, int column) {
    const int x = patch.x + column;
    return x < patch.level_width ? x : x - patch.level_width;
}

// The patch's column for the level's `x`, which is at most two past either edge; else -1.
INLINE int patch_column(const struct Patch patch, int x) {
    if ((uint)x >= (uint)patch.level_width) {
        if (!patch.closed) {
            return -1;
        }
        x = (x + 2 * patch.level_width) % patch.level_width;
    }
    const int column = x - patch.x + (x < patch.x ? patch.level_width : 0);
    return column < patch.width ? column : -1;
}

// The mean colour of a weighted sum whose weight is in w, and stays there.
INLINE float4 normalized(float4 sum) {
    return (float4)(sum.xyz * (sum.w > 0 ? exact_divide(1, sum.w) : 0), sum.w);
}
