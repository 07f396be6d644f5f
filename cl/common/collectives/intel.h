// The back end of subgroup.h on cl_intel_subgroups, which OpenCL C 1.2 can use.
#pragma once

#if SUB_GROUP_SIZE && defined(INTEL_SUB_GROUPS)

#pragma OPENCL EXTENSION cl_intel_subgroups : enable

// Left alone, the compiler would choose a width for each kernel.
#undef GROUP_KERNEL
#define GROUP_KERNEL                                                                               \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1),                                  \
                          intel_reqd_sub_group_size(SUB_GROUP_SIZE)))

INLINE int subgroup_member(void) {
    return get_sub_group_local_id();
}

INLINE uint subgroup_shuffle(uint value, int member) {
    return intel_sub_group_shuffle(value, member & (SUB_GROUP_SIZE - 1));
}

INLINE MemberMask subgroup_ballot(bool condition) {
    return sub_group_reduce_add((MemberMask)condition << subgroup_member());
}

INLINE void subgroup_barrier(void) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

#endif
