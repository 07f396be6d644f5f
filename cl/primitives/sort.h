// Sizes that the radix sort's host code and kernels share.
#pragma once

// A GPU group sorts one tile in local memory; with 64-bit keys it just fits into 32 KB.
#define SORT_TILE 2048
#define SORT_GPU_DIGIT_BITS 8
// A CPU task's counters and open cache lines still fit into its second-level cache.
#define SORT_CPU_DIGIT_BITS 11
