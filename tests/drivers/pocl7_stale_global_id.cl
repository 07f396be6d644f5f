// Where the code branches again after a barrier in a branch, the first work-item gets the global id
// that follows its group's last. Its local id is right.
// Items: 8
// Expected: 1 1 1 1 1 1 1 1 0
kernel void fault(global int* out, int one) {
    if (out[8] == 0) {
        out[get_global_id(0)] = 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (out[8] == 2) {
            return;
        }
    }
    out[get_global_id(0)] = one;
}
