// A quotient beside its remainder becomes LLVM's `freeze`, which Oclgrind cannot run.
// Expected: 3 1
kernel void fault(global int* out, int one) {
    const int dividend = out[0] + 7;
    const int divisor = one + 1;
    out[0] = dividend / divisor;
    out[1] = dividend % divisor;
}
