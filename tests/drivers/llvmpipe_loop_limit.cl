// llvmpipe silently leaves every loop once a work-item has made 65,535 iterations in all.
// Expected: 100000
kernel void fault(global int* out, int one) {
    for (int i = 0; i < 100000; i += one) {
        atomic_inc(out);
    }
}
