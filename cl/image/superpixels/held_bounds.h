// How a CPU task gathers the bounds of the runs that it meets. The labels of a band of rows are
// mostly consecutive, so a small table holds them, and few need an atomic.
#pragma once

#include "image/superpixels/bounds.h"
#include "image/superpixels/results.h"

enum { kHeldBounds = 512 };

typedef struct {
    int4 bounds[kHeldBounds];
    int labels[kHeldBounds];
} HeldBounds;

INLINE void hold_nothing(local HeldBounds* held) {
    for (int slot = 0; slot < kHeldBounds; ++slot) {
        held->labels[slot] = kNoSuperpixel;
        held->bounds[slot] = INT_MAX;
    }
}

INLINE void flush_slot(local const HeldBounds* held, int slot, global int* bounds) {
    if (held->labels[slot] != kNoSuperpixel) {
        lower_bounds(bounds, held->labels[slot], held->bounds[slot]);
    }
}

INLINE void hold_bounds(local HeldBounds* held, int label, int4 more, global int* bounds) {
    const int slot = label & (kHeldBounds - 1);
    if (held->labels[slot] != label) {
        flush_slot(held, slot, bounds);
        held->labels[slot] = label;
        held->bounds[slot] = INT_MAX;
    }
    held->bounds[slot] = min(held->bounds[slot], more);
}

INLINE void flush_bounds(local const HeldBounds* held, global int* bounds) {
    for (int slot = 0; slot < kHeldBounds; ++slot) {
        flush_slot(held, slot, bounds);
    }
}
