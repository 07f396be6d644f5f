// Mesa takes any number times zero for zero, even infinity and NaN.
// Expected: 0
kernel void fault(global int* out, int one) {
    out[0] = INFINITY * one * 0 == 0;
}
