// The compiler aborts with "Instruction Combining did not reach a fixpoint". POCL runs InstCombine
// in a mode meant for LLVM's own tests, which demands that a second pass change nothing. Here the
// second pass moves the loop's result into the one branch that uses it.
// Items: 4
// Expected: 0 0 0 0
kernel void fault(global int* out, int one) {
    const int id = get_local_id(0);
    int bits = 0;
    for (int i = 0; i < id; ++i) {
        bits |= (out[id] != 0) << i;
    }
    out[id] = id == one ? 0 : bits / one;
}
