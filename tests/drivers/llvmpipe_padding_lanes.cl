// llvmpipe pads a work-group to eight lanes. The padding reads zeros, and its loops go on until
// they have used up the 65,535 iterations that it shares with the real work-items.
// Expected: 3 10
kernel void fault(global int* out, int one) {
    volatile global int* mine = out + get_global_id(0);
    while (*mine < 3) {
        *mine += one;
    }
    for (int i = 0; i < 10; i += one) {
        atomic_inc(out + 1);
    }
}
