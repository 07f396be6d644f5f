// NVIDIA's warp instructions. They exist only `#if WARP_SIZE`, always beside a portable path that
// gives the same result. All 32 lanes of a GROUP_KERNEL's warp must reach each call.
#pragma once

#if WARP_SIZE

INLINE int warp_lane(void) {
    return local_index() & (WARP_SIZE - 1);
}

#define DEFINE_SHUFFLE(name, mode, bounds)                                                         \
    INLINE uint name(uint value, int operand) {                                                    \
        uint result;                                                                               \
        __asm__ volatile("shfl.sync." mode ".b32 %0, %1, %2, " bounds ", 0xffffffff;"              \
                         : "=r"(result)                                                            \
                         : "r"(value), "r"(operand));                                              \
        return result;                                                                             \
    }

DEFINE_SHUFFLE(warp_read, "idx", "31")        // the value of lane `operand`
DEFINE_SHUFFLE(warp_read_below, "up", "0")    // of the lane `operand` below; its own if none
DEFINE_SHUFFLE(warp_read_above, "down", "31") // of the lane `operand` above; its own if none
DEFINE_SHUFFLE(warp_read_xor, "bfly", "31")   // of lane ^ operand

// Bit i is lane i's `condition`.
INLINE uint warp_ballot(bool condition) {
    uint result;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(result)
                     : "r"((uint)condition));
    return result;
}

// Orders the warp's accesses to memory.
INLINE void warp_barrier(void) {
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

#endif
