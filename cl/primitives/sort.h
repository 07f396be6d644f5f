// Sizes that the radix sort's host code and kernels share.
#pragma once

// A GPU group sorts one tile in local memory; with 64-bit keys it just fits into 32 KB.
enum { kSortTile = 2048, kSortGpuDigitBits = 8 };
// A CPU task's counters and open cache lines still fit into its second-level cache.
enum { kSortCpuDigitBits = 11 };
