// Holds the collectives to what each work-item can work out alone. The host runs it before it lets
// other kernels use a driver's sub-groups.

#include "common/collectives.h"

// A word of its own for each work-item of the launch.
INLINE uint word_of(uint item) {
    return (item + 1) * 0x9e3779b1u;
}

INLINE bool votes(uint item) {
    return word_of(item) >> 31;
}

// Kernels take a sub-group to be consecutive work-items, which OpenCL leaves to the driver.
INLINE bool shuffles_agree(uint item, int member) {
    const uint own = word_of(item);
    bool agrees = subgroup_member() == member;
    for (int step = 0; step < kSubGroupMembers; ++step) {
        const int other = (5 * member + step) % kSubGroupMembers;
        agrees &= subgroup_shuffle(own, other) == word_of(item - member + other);
        agrees &= subgroup_shuffle_xor(own, step) == word_of(item ^ step);
        agrees &= subgroup_shuffle_up(own, step) == word_of(member >= step ? item - step : item);
        agrees &= subgroup_shuffle_down(own, step) ==
                  word_of(member + step < kSubGroupMembers ? item + step : item);
    }
    return agrees;
}

INLINE bool ballot_agrees(uint item, int member) {
    MemberMask expected = 0;
    for (int other = 0; other < kSubGroupMembers; ++other) {
        expected |= (MemberMask)votes(item - member + other) << other;
    }
    return subgroup_ballot(votes(item)) == expected;
}

INLINE bool barrier_agrees(uint item, local uint* words) {
    words[local_index()] = word_of(item);
    subgroup_barrier();
    return words[local_index() ^ (kSubGroupMembers - 1)] == word_of(item ^ (kSubGroupMembers - 1));
}

INLINE bool scan_agrees(uint item, local uint* scratch) {
    uint expected = 0;
    for (int earlier = 1; earlier <= local_index(); ++earlier) {
        expected += word_of(item - earlier);
    }
    uint total;
    return group_scan_exclusive_add(word_of(item), scratch, &total) == expected;
}

// Each work-item writes 1 if all is right.
GROUP_KERNEL void check_collectives(global int* verdicts) {
    local uint words[GROUP_SIZE];
    local uint scratch[kGroupScratch];
    const uint item = get_global_id(0);
    const int member = local_index() % kSubGroupMembers;
    bool agrees = shuffles_agree(item, member);
    agrees &= ballot_agrees(item, member);
    agrees &= barrier_agrees(item, words);
    agrees &= scan_agrees(item, scratch);
    verdicts[item] = agrees;
}
