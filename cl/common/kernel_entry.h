// The host puts one of these macros after the opening brace of each kernel.
//
// POCL 3 inlines a kernel into two launchers and keeps the original, so it optimises and assembles
// everything three times. LLVM never inlines the caller of a function that may return twice.
#pragma once

#ifdef COPIES_KERNELS
static __attribute__((returns_twice, noinline, unused)) void stay_out_of_line(void) {
    volatile int kept __attribute__((unused)) = 0;
}
#define KERNEL_ENTRY stay_out_of_line();
#else
#define KERNEL_ENTRY
#endif

// For the kernels of items(). The call would keep POCL from vectorising across a large group.
#if GROUP_SIZE <= 32
#define ITEM_KERNEL_ENTRY KERNEL_ENTRY
#else
#define ITEM_KERNEL_ENTRY
#endif
