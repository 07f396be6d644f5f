// What kernels need of vectors beyond OpenCL's built-ins, and the few operations on single words
// that some device does in one instruction. A lane is one element of a vector.
//
//   words.h       bit scans, a quick root and conditional moves
//   masks.h       comparisons as masks of bits, and packing by them
//   reductions.h  sums, minima and maxima across lanes
//   memory.h      unaligned moves, gathers, the ends of rows and prefetching
//   generic*.h    types, gathers and moves of the width LANES, where a program defines it as 1 or 8
#pragma once

#include "common/vectors/generic.h"
#include "common/vectors/generic_memory.h"
#include "common/vectors/generic_rows.h"
#include "common/vectors/masks.h"
#include "common/vectors/memory.h"
#include "common/vectors/reductions.h"
#include "common/vectors/words.h"
