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

// A team is eight consecutive lanes of a warp, in any kernel. Only they must reach these calls.
#define TEAM_SIZE 8

INLINE int team_first_lane(void) {
    return warp_lane() & -TEAM_SIZE;
}

// Bit i is the `condition` of the team's lane i.
INLINE uint team_ballot(bool condition) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(votes)
                     : "r"((uint)condition), "r"(0xffu << team_first_lane()));
    return votes >> team_first_lane() & 0xff;
}

// The value of the team's lane `own ^ operand`.
INLINE uint team_read_xor(uint value, int operand) {
    uint result;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, %3;"
                     : "=r"(result)
                     : "r"(value), "r"(operand), "r"(0xffu << team_first_lane()));
    return result;
}

#endif
