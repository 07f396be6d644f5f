// The compiler crashes on a partly unrolled loop before a barrier that stands in a branch, after an
// early return. To compute a value again beyond the barrier, it reads a store that does not exist.
// Items: 8
// Expected: 0 1 2 3 4 5 6 7
kernel void fault(global int* out, int one) {
    const int id = get_global_id(0);
    if (id / 8 >= one) {
        return;
    }
    int sum = id;
    if (out[0] >= 0) {
#pragma unroll 4
        for (int i = 0; i < one; ++i) {
            sum += out[id + i];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[id] = sum;
}
