// The check for uninitialised values crashes on a vector that is made of vectors.
// Options: -cl-opt-disable
// Expected: 1 1 2 2
kernel void fault(global int* out, int one) {
    const int2 low = one;
    const int2 high = 2 * one;
    vstore4((int4)(low, high), 0, out);
}
