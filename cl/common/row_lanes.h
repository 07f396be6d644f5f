// Older names for parts of vectors.h.
#pragma once

#include "common/lanes.h"

#define LANES LANE_NUMBERS8
#define GATHER_LANES(array, at)                                                                    \
    (array[at.s0], array[at.s1], array[at.s2], array[at.s3], array[at.s4], array[at.s5],           \
     array[at.s6], array[at.s7])
