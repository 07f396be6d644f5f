// The speckle filter. Neighbours with much the same disparity form a patch, and a patch stays if it
// has enough clear matches. Reflections and repeats make large patches, but seldom clear ones.
//
// Patches are a union-find forest, found first within tiles and then across their borders. Most are
// known to stay after the first step. Those hang on one node, so the trees stay low.
#pragma once

#include "common/union_find.h"
#include "depth/stereo/settings.h"

enum {
    // The node of all that is known to stay. The pixels' nodes follow it.
    kStays = 0,
    // The tally of a pixel that does not stand for others.
    kNoTally = -1,
};

INLINE int node_of(int2 size, int x, int y) {
    return y * size.x + x + 1;
}

// Of two pixels of filter.cl's result.
INLINE bool are_linked(int a, int b, int range) {
    return ((a | b) >= 0) & ((uint)((a >> 1) - (b >> 1) + range) <= 2 * (uint)range);
}
