// The back end of subgroup.h for devices without sub-groups: each work-item is one by itself.
#pragma once

#if !SUB_GROUP_SIZE

INLINE int subgroup_member(void) {
    return 0;
}

INLINE uint subgroup_shuffle(uint value, int member) {
    return value;
}

INLINE uint subgroup_shuffle_up(uint value, int distance) {
    return value;
}

INLINE uint subgroup_shuffle_down(uint value, int distance) {
    return value;
}

INLINE uint subgroup_shuffle_xor(uint value, int bits) {
    return value;
}

INLINE MemberMask subgroup_ballot(bool condition) {
    return condition;
}

INLINE void subgroup_barrier(void) {}

#endif
