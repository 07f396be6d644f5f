// Older names for parts of collectives.h.
#pragma once

#include "common/warp.h"

#define GROUP_SCRATCH kGroupScratch
#define group_sum group_reduce_add
#define group_min group_reduce_min
#define group_max group_reduce_max
#define group_exclusive_sum group_scan_exclusive_add
