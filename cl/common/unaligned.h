// Whole vectors at any element of an array. POCL 3.1 turns vloadN and vstoreN into one move for
// each element, and often fails to put them together again.
#pragma once

#include "common/lanes.h"

// DEFINE_UNALIGNED(global, int, 8) defines load_global_int8(from) and store_global_int8(value, to).

#if X86_LANES

#define DEFINE_UNALIGNED(space, type, lanes)                                                       \
    typedef type##lanes __attribute__((aligned(sizeof(type)))) Unaligned_##space##_##type##lanes;  \
    INLINE type##lanes load_##space##_##type##lanes(space const type* from) {                      \
        return *(space const Unaligned_##space##_##type##lanes*)from;                              \
    }                                                                                              \
    INLINE void store_##space##_##type##lanes(type##lanes value, space type* to) {                 \
        *(space Unaligned_##space##_##type##lanes*)to = value;                                     \
    }

#else

#define DEFINE_UNALIGNED(space, type, lanes)                                                       \
    INLINE type##lanes load_##space##_##type##lanes(space const type* from) {                      \
        return vload##lanes(0, from);                                                              \
    }                                                                                              \
    INLINE void store_##space##_##type##lanes(type##lanes value, space type* to) {                 \
        vstore##lanes(value, 0, to);                                                               \
    }

#endif
