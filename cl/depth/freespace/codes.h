// What the classification leaves for the later stages: a code for each pixel, and evidence for each
// cell of the polar grid, whose columns are the picture's and whose rows are ranges.
#pragma once

#include "depth/freespace/settings.h"

// A pixel's code holds its class and its range. The classes from kStanding to kDrop block. Until
// judge_drops has run, kDrop is any pixel deep beneath the ground, and kSunken one that is less so.
// After it, kSunken is a pixel that was dismissed as a reflection or a false match.
enum { kNothing, kGround, kOverhead, kStanding, kHanging, kDrop, kSunken };

// How many standard deviations from the ground a pixel must be. A drop needs more, because far away
// a gentle slope looks just like one.
constant float kRaisedSigmas = 3.0f;
constant float kSunkenSigmas = 4.0f;
constant float kDropSigmas = 8.0f;

INLINE int class_of(int code) {
    return code >> kRangeBits;
}

INLINE int8 class_of8(int8 codes) {
    return codes >> kRangeBits;
}

INLINE int range_steps_of(int code) {
    return code & ((1 << kRangeBits) - 1);
}

// A cell's evidence counts its standing and its hanging pixels. It is read and updated as one word,
// of which each count is a half.
#ifdef __ENDIAN_LITTLE__
enum { kStandingShift = 0, kHangingShift = 16 };
#else
enum { kStandingShift = 16, kHangingShift = 0 };
#endif
enum { kCountMask = 0xffff, kMaxCount = 0x8000 };

// A cell counts about a column's worth of pixels, so only larger pictures can fill a count.
enum { kSafeSide = 4096 };

INLINE void add_evidence(global uint* counts, int shift, uint pixels, bool may_fill) {
    if (!may_fill) {
        atomic_add(counts, pixels << shift); // a GPU need not wait for this one
        return;
    }
    for (uint pixel = 0; pixel < pixels; ++pixel) {
        if ((atomic_add(counts, 1u << shift) >> shift & kCountMask) >= kMaxCount) {
            atomic_sub(counts, 1u << shift);
        }
    }
}

// Fewer pixels than this in a column are no obstacle, however many columns have them.
enum { kMinSupport = 3 };

enum { kMaxWindow = 31 };

// The cells to each side over which noise spreads an obstacle in `cell`.
INLINE int noise_window(struct GridSettings grid, int cell) {
    const float range = cell + 0.5f;
    return max(1, (int)min(range * range * grid.window_growth + 0.5f, (float)kMaxWindow));
}
