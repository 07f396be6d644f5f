// The back end of subgroup.h for AMD, whose sub-group is a wavefront of 32 or 64. ROCm has no
// extension with shuffles, so these are the built-in functions of its compiler, clang.
#pragma once

#if SUB_GROUP_SIZE && defined(AMD_SUB_GROUPS)

INLINE int subgroup_member(void) {
    return local_index() & (SUB_GROUP_SIZE - 1);
}

INLINE uint subgroup_shuffle(uint value, int member) {
    return __builtin_amdgcn_ds_bpermute(sizeof(uint) * (member & (SUB_GROUP_SIZE - 1)), value);
}

INLINE MemberMask subgroup_ballot(bool condition) {
    enum { kNotEqual = 33 }; // LLVM's number for that comparison
    return __builtin_amdgcn_uicmp(condition, 0, kNotEqual);
}

INLINE void subgroup_barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#endif
