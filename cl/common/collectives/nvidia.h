// The back end of subgroup.h for NVIDIA, whose sub-group is a warp of 32.
#pragma once

#if TARGET_PTX

INLINE int subgroup_member(void) {
    return local_index() & (SUB_GROUP_SIZE - 1);
}

#define DEFINE_SHUFFLE(name, mode, bounds)                                                         \
    INLINE uint name(uint value, int operand) {                                                    \
        uint result;                                                                               \
        __asm__ volatile("shfl.sync." mode ".b32 %0, %1, %2, " bounds ", 0xffffffff;"              \
                         : "=r"(result)                                                            \
                         : "r"(value), "r"(operand));                                              \
        return result;                                                                             \
    }

DEFINE_SHUFFLE(subgroup_shuffle, "idx", "31")
DEFINE_SHUFFLE(subgroup_shuffle_up, "up", "0")
DEFINE_SHUFFLE(subgroup_shuffle_down, "down", "31")
DEFINE_SHUFFLE(subgroup_shuffle_xor, "bfly", "31")

INLINE MemberMask subgroup_ballot(bool condition) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(votes)
                     : "r"((uint)condition));
    return votes;
}

INLINE void subgroup_barrier(void) {
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

#if COMPUTE_CAPABILITY >= 8
#define HAS_SUBGROUP_REDUCTIONS

#define DEFINE_REDUX(name, type, operation)                                                        \
    INLINE type name(type value) {                                                                 \
        __asm__ volatile("redux.sync." operation " %0, %0, 0xffffffff;" : "+r"(value));            \
        return value;                                                                              \
    }

DEFINE_REDUX(subgroup_reduce_add, uint, "add.u32")
DEFINE_REDUX(subgroup_reduce_or, uint, "or.b32")
DEFINE_REDUX(subgroup_reduce_min, uint, "min.u32")
DEFINE_REDUX(subgroup_reduce_min_int, int, "min.s32")
#endif

INLINE MemberMask subgroup_ballot_among(MemberMask members, bool condition) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(votes)
                     : "r"((uint)condition), "r"(members));
    return votes;
}

INLINE uint subgroup_shuffle_xor_among(MemberMask members, uint value, int operand) {
    uint result;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, %3;"
                     : "=r"(result)
                     : "r"(value), "r"(operand), "r"(members));
    return result;
}

#endif
