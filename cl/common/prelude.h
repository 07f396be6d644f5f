// Stands before every program. The host defines GROUP_SIZE, SUB_GROUP_SIZE (0 where kernels cannot
// use sub-groups) and ROUNDS_DIVISION.
#pragma once

// A fused multiply-add rounds once and an unfused one twice, so only an explicit fma may fuse.
#pragma OPENCL FP_CONTRACT OFF

// Two of clang's warnings say nothing about the code: that a wide vector would be passed otherwise
// on another CPU, though no call survives inlining, and that a hint to unroll was not followed.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpsabi"
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

// For a launch of groups(): GROUP_SIZE work-items that share local memory. GROUP_SIZE is a power
// of two, and may be as small as 1.
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
// For a launch of tasks(): one work-item that does a whole tile or row.
#ifdef WIDENS_TASKS
// The hint stops a compiler that would spend many minutes on running 16 tasks in one vector.
#define TASK_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(int8)))
#else
#define TASK_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#endif

// For every function that is not a kernel. Oclgrind cannot run one that returns a struct inlined.
#ifdef CHECKED_DEVICE
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#include "common/kernel_entry.h"
#include "common/software_fma.h"

// POCL 6 deletes a loop that starts straight after a barrier, so there a store that the compiler
// must keep follows each one. A lone work-item, the most exposed, needs no barrier at all.
#ifdef PADDED_BARRIERS
INLINE void padded_barrier(cl_mem_fence_flags memory) {
#if GROUP_SIZE > 1
    barrier(memory);
    volatile int padding __attribute__((unused)) = 0;
#endif
}
#define barrier padded_barrier
#endif

// After a barrier in a branch, POCL 7 may give a group's first work-item the global id of the next
// group's. The local id stays right, and no launch has an offset.
#ifdef STALE_GLOBAL_ID
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#endif

// The parameters of an image view: its buffer, then its offset and pitch in bytes. `name` is null
// when the view is a default one. Pixels of three channels are declared by their channel's type.
#define IMAGE(type, name) global type *name, ulong2 name##_layout
#define PASS_IMAGE(name) name, name##_layout
#define ROW(name, row)                                                                             \
    (name + (name##_layout.s0 + (ulong)(uint)(row) * (uint)name##_layout.s1) / sizeof(*name))

// The parameters of a buffer view: its buffer, then its offset in bytes.
#define BUFFER(type, name) global type *name, ulong name##_offset
#define PASS_BUFFER(name) name, name##_offset
#define ELEMENTS(name) (name + name##_offset / sizeof(*name))

// The work-item's number in a launch of items(count). Long lists are folded into rows, because
// POCL compiles a kernel again for a grid wider than 65535.
INLINE uint item_index(void) {
    return (uint)get_global_id(1) * (uint)get_global_size(0) + (uint)get_global_id(0);
}

// The work-item's number within its group.
INLINE int local_index(void) {
    return (int)get_local_id(0);
}

INLINE void local_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

#define CEIL_DIV(value, divisor) (((value) + (divisor)-1) / (divisor))
