// What the device's compiler offers beyond OpenCL 1.2. Only the parts of collectives.h and
// vectors.h ask for an instruction set, and each keeps a portable path with the same result.
#pragma once

// The host grants sub-groups only where NVIDIA's PTX may be written inline.
#define TARGET_PTX (SUB_GROUP_SIZE != 0)
// There it also gives the major number of the device's compute capability.
#ifndef COMPUTE_CAPABILITY
#define COMPUTE_CAPABILITY 0
#endif

#if defined(__clang__) && defined(__AVX2__)
#define TARGET_AVX2 1
#else
#define TARGET_AVX2 0
#endif
