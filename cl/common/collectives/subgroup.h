// Collectives of a sub-group and of its teams. None holds a work-group barrier. They are built, for
// any width from 8 to 64, on these primitives, which a back end supplies:
//
//   subgroup_member()                       this work-item's number in its sub-group
//   subgroup_shuffle(value, member)         the value of that member
//   subgroup_shuffle_up(value, distance)    of the member so far below; its own if there is none
//   subgroup_shuffle_down(value, distance)  of the member so far above; its own if there is none
//   subgroup_shuffle_xor(value, bits)       of the member subgroup_member() ^ bits
//   subgroup_ballot(condition)              bit i is member i's condition
//   subgroup_barrier()                      orders the members' accesses to memory
//
// Only a GROUP_KERNEL may call them. Teams that take different branches also need
// subgroup_ballot_among and subgroup_shuffle_xor_among, which only the members in their first
// argument have to reach. PTX alone promises that those members meet.
#pragma once

#include "common/target.h"

enum { kSubGroupMembers = SUB_GROUP_SIZE ? SUB_GROUP_SIZE : 1 };

// One bit for each member.
#if SUB_GROUP_SIZE > 32
typedef ulong MemberMask;
#else
typedef uint MemberMask;
#endif

#include "common/collectives/amd.h"
#include "common/collectives/intel.h"
#include "common/collectives/nvidia.h"
#include "common/collectives/single.h"

// For the back ends that have one kind of shuffle.
#if SUB_GROUP_SIZE && !TARGET_PTX

INLINE uint subgroup_shuffle_up(uint value, int distance) {
    const int own = subgroup_member();
    return subgroup_shuffle(value, own >= distance ? own - distance : own);
}

INLINE uint subgroup_shuffle_down(uint value, int distance) {
    const int own = subgroup_member();
    return subgroup_shuffle(value, own + distance < SUB_GROUP_SIZE ? own + distance : own);
}

INLINE uint subgroup_shuffle_xor(uint value, int bits) {
    return subgroup_shuffle(value, subgroup_member() ^ bits);
}

#endif

INLINE ulong subgroup_shuffle_up_ulong(ulong value, int distance) {
    return upsample(subgroup_shuffle_up((uint)(value >> 32), distance),
                    subgroup_shuffle_up((uint)value, distance));
}

INLINE long subgroup_shuffle_xor_long(long value, int bits) {
    return upsample((int)subgroup_shuffle_xor((uint)(value >> 32), bits),
                    subgroup_shuffle_xor((uint)value, bits));
}

INLINE bool subgroup_any(bool condition) {
    return subgroup_ballot(condition) != 0;
}

// Defines `type name(type value)`, which gives every member all their values combined. `combined`
// is an expression of `value` and `other`.
#define DEFINE_SUBGROUP_REDUCE(name, type, shuffle_xor, combined)                                  \
    INLINE type name(type value) {                                                                 \
        for (int bit = kSubGroupMembers / 2; bit > 0; bit /= 2) {                                  \
            const type other = shuffle_xor(value, bit);                                            \
            value = combined;                                                                      \
        }                                                                                          \
        return value;                                                                              \
    }

#ifndef HAS_SUBGROUP_REDUCTIONS
DEFINE_SUBGROUP_REDUCE(subgroup_reduce_add, uint, subgroup_shuffle_xor, value + other)
DEFINE_SUBGROUP_REDUCE(subgroup_reduce_or, uint, subgroup_shuffle_xor, value | other)
DEFINE_SUBGROUP_REDUCE(subgroup_reduce_min, uint, subgroup_shuffle_xor, min(value, other))
DEFINE_SUBGROUP_REDUCE(subgroup_reduce_min_int, int, subgroup_shuffle_xor, min(value, other))
#endif
DEFINE_SUBGROUP_REDUCE(subgroup_reduce_add_long, long, subgroup_shuffle_xor_long, value + other)

#if SUB_GROUP_SIZE

enum { kTeamSize = 8 };

INLINE int team_member(void) {
    return subgroup_member() % kTeamSize;
}

// The number in the sub-group of the team's first member.
INLINE int team_start(void) {
    return subgroup_member() & -kTeamSize;
}

// The team's eight bits of a sub-group's ballot.
INLINE uint team_share(MemberMask votes) {
    return votes >> team_start() & 0xff;
}

// Bit i is the `condition` of the team's member i. The whole sub-group must reach it.
INLINE uint team_ballot_in_step(bool condition) {
    return team_share(subgroup_ballot(condition));
}

// The value of the team's `member`. The whole sub-group must reach it.
INLINE uint team_shuffle_in_step(uint value, int member) {
    return subgroup_shuffle(value, team_start() + member);
}

#endif

// With these the teams of a sub-group may take different branches, in any kind of kernel.
#if TARGET_PTX

INLINE MemberMask team_members(void) {
    return (MemberMask)0xff << team_start();
}

INLINE uint team_ballot(bool condition) {
    return team_share(subgroup_ballot_among(team_members(), condition));
}

// The value of the member team_member() ^ bits.
INLINE uint team_shuffle_xor(uint value, int bits) {
    return subgroup_shuffle_xor_among(team_members(), value, bits);
}

// Adds in the order of sum_float_lanes in vectors.h, so that the two agree to the bit.
INLINE float team_reduce_add_float(float value) {
    for (int bit = kTeamSize / 2; bit > 0; bit /= 2) {
        value += as_float(team_shuffle_xor(as_uint(value), bit));
    }
    return value;
}

#endif
