// A loop that starts straight after a barrier is deleted, with all that follows it. POCL splits the
// block between the two without telling LLVM's dominator tree, and InstCombine then takes the loop
// for unreachable. In groups of over two work-items it spares loops that carry a variable.
// Expected: 3 1
kernel void fault(global int* out, int one) {
    out[1] = one;
    barrier(CLK_LOCAL_MEM_FENCE);
    int steps = 0;
    do {
        ++steps;
    } while (atomic_inc(out) < 2);
    out[1] = steps / 3;
}
