// The kernels' side of the types in ocellus/freespace.hpp, and the pixel codes.
#pragma once

#include "depth/freespace/settings.h"

#define OCCUPIED 0
#define UNKNOWN 127
#define FREE 255

enum { kFound, kContradicted, kAssumed, kNotFound, kNoDepth, kAbsurdDepth };

typedef struct {
    float height, pitch, roll;
} CameraStance;

typedef struct {
    int status;
    CameraStance camera, measured;
    float support;
    float forward[3], left[3], up[3];
} Ground;

INLINE bool has_frame(global const Ground* ground) {
    return ground->status <= kAssumed;
}

enum { kEndsUnknown, kEndsOpen, kEndsAtObstacle, kEndsAtDrop };

typedef struct {
    int ending;
    int near_row, far_row;
    int foot_row, top_row;
    float near_range, free_range;
    float x, y;
    float height;
} Stixel;

// Evidence is read and updated as one word, of which each count is a half.
#ifdef __ENDIAN_LITTLE__
#define STANDING_SHIFT 0
#else
#define STANDING_SHIFT 16
#endif
#define HANGING_SHIFT (16 - STANDING_SHIFT)
#define STANDING_COUNT(evidence) (((evidence) >> STANDING_SHIFT) & 0xffffu)
#define HANGING_COUNT(evidence) (((evidence) >> HANGING_SHIFT) & 0xffffu)
#define MAX_COUNT 0x8000u

// Fewer pixels than this in a column are no obstacle, however many columns have them.
#define MIN_SUPPORT 3

// A pixel's code holds its class and its range. The classes from kStanding to kDrop block.
enum { kNothing, kGround, kOverhead, kStanding, kHanging, kDrop };
#define CLASS_OF(code) ((code) >> kRangeBits)
#define STEPS_OF(code) ((code) & ((1 << kRangeBits) - 1))

// The cells to each side over which noise spreads an obstacle in `cell`.
#define MAX_WINDOW 31
INLINE int noise_window(struct GridSettings grid, int cell) {
    const float range = cell + 0.5f;
    return max(1, (int)min(range * range * grid.window_growth + 0.5f, (float)MAX_WINDOW));
}
