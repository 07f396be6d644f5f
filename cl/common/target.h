// What the device's compiler offers beyond OpenCL 1.2. Only the parts of collectives.h and
// vectors.h ask for an instruction set, and each keeps a portable path with the same result.
#pragma once

// On NVIDIA's GPUs the host gives the major number of the compute capability.
#ifndef COMPUTE_CAPABILITY
#define COMPUTE_CAPABILITY 0
#endif

// PTX may be written inline wherever the host grants such a GPU its warps.
#define TARGET_PTX (SUB_GROUP_SIZE != 0 && COMPUTE_CAPABILITY != 0)

// NVIDIA's compiler keeps in registers, or in its first cache, what others send to slow memory.
#define AMPLE_REGISTERS (COMPUTE_CAPABILITY != 0)
// A private array that a loop indexes lies in the device's main memory.
#if defined(AMD_SUB_GROUPS) || defined(INTEL_SUB_GROUPS)
#define SLOW_SCRATCH 1
#else
#define SLOW_SCRATCH 0
#endif
// A minimum of 16-bit numbers needs no unpacking of the words that hold them.
#if defined(AMD_SUB_GROUPS) || defined(INTEL_SUB_GROUPS)
#define PACKED_MINIMA 1
#else
#define PACKED_MINIMA (TARGET_PTX && COMPUTE_CAPABILITY >= 9)
#endif
// The most words that a work-item's registers hold.
#ifdef INTEL_SUB_GROUPS
#define MOST_REGISTERS 128
#else
#define MOST_REGISTERS 256
#endif

// For a variable that must be computed before a barrier, on a driver that loses lanes at one.
#ifdef LOSES_LANES
#define HELD_ACROSS_BARRIERS volatile
#else
#define HELD_ACROSS_BARRIERS
#endif

#if defined(__clang__) && defined(__AVX2__)
#define TARGET_AVX2 1
#else
#define TARGET_AVX2 0
#endif
