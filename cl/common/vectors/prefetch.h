// Prefetching for a GPU. memory.h has that for a CPU.
#pragma once

#include "common/target.h"

// Starts to bring the line at `address` into the cache that all compute units share.
INLINE void prefetch_to_shared_cache(global const void* address) {
#if TARGET_PTX
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}
