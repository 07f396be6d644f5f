// Older names for parts of vectors.h.
#pragma once

#include "common/vectors.h"

#define X86_LANES FAST_LANE_BITS
#define PREFETCH_FOR_READING prefetch_for_reading
#define PREFETCH_FOR_WRITING prefetch_for_writing
#define DEFINE_UNALIGNED(space, type, lanes)
