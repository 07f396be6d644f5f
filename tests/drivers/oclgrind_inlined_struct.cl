// It cannot run an inlined function that returns a struct.
// Options: -cl-opt-disable
// Expected: 1 2
typedef struct {
    int first;
    int second;
} Pair;

static inline __attribute__((always_inline)) Pair pair_from(int first) {
    const Pair pair = {first, first + 1};
    return pair;
}

kernel void fault(global int* out, int one) {
    const Pair pair = pair_from(one);
    out[0] = pair.first;
    out[1] = pair.second;
}
