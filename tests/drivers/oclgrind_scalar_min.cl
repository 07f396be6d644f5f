// Integer min, max and clamp read past a scalar that stands beside a vector.
// Options: -cl-opt-disable
// Expected: 3 3 3 3
kernel void fault(global int* out, int one) {
    vstore4(min((int4)(5, 6, 7, 8), 3 * one), 0, out);
}
