// In optimised code, a vector literal is reported as uninitialised.
// Expected: 1 2 3 4
kernel void fault(global int4* out, int one) {
    *out = (int4)(one, 2 * one, 3 * one, 4 * one);
}
