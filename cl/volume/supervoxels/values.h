// The caller's values, LANES voxels of a row at a time. VALUE is their type, and MANY says whether
// there may be more channels than one.
#pragma once

#include "common/vectors.h"
#include "volume/supervoxels/cells.h"

#define JOINED(a, b) a##b
#define EIGHT_OF(type) JOINED(type, 8)
typedef VALUE Value;
typedef EIGHT_OF(VALUE) Value8;
DEFINE_MOVES(global, Value, 8)

enum { kHeldChannels = MANY ? kMostChannels : 1 };

INLINE int channels_of(Grid grid) {
    return MANY ? grid.channels : 1;
}

// Lanes past the row repeat its last voxel.
INLINE Floats load_channel(Grid grid, global const Value* row, int x, int channel) {
#if LANES == 8
    if (!MANY && grid.x.length - x >= 8) {
        return convert_float8(load_global_Value8(row + x));
    }
    const int8 at = lane_columns(x, 1, grid.x.length) * channels_of(grid) + channel;
    return convert_float8((Value8)(row[at.s0], row[at.s1], row[at.s2], row[at.s3], row[at.s4],
                                   row[at.s5], row[at.s6], row[at.s7]));
#else
    return row[x * channels_of(grid) + channel];
#endif
}

// `row` is null if there is no mask.
INLINE Ints is_in_mask(Grid grid, global const uchar* row, int x) {
#if LANES == 8
    return row ? gather_bytes(row, lane_columns(x, 1, grid.x.length)) != 0 : (Ints)(-1);
#else
    return row ? row[x] != 0 : 1;
#endif
}

// Loads all channels, and tells which voxels count.
INLINE Ints load_values(Grid grid, global const Value* row, global const uchar* mask_row, int x,
                        Floats* values) {
    Ints is_included = is_in_mask(grid, mask_row, x);
    for (int channel = 0; channel < channels_of(grid); ++channel) {
        values[channel] = load_channel(grid, row, x, channel);
        is_included &= fabs(values[channel]) < INFINITY;
    }
    return is_included;
}

// Whole numbers. It takes numbers and vectors; NaN gives 0.
#define LEVEL_OF(grid, values)                                                                     \
    rint(fmin(fmax(((values) - (grid).low) * (grid).gain, 0.0f), (float)kTopLevel))
