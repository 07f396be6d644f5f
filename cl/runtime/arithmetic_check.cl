// Applies the shared arithmetic to given numbers, so that the host can hold a driver to it.

#include "common/arithmetic.h"
#include "common/atomics.h"

// Gives the quotient, the root of the first, a * b + a unfused, and the same fused.
kernel void apply_arithmetic(global const float2* operands, uint count, global float4* results) {
    const uint i = item_index();
    if (i < count) {
        const float a = operands[i].x;
        const float b = operands[i].y;
        results[i] = (float4)(exact_divide(a, b), exact_sqrt(fabs(a)), a * b + a, fma(a, b, a));
    }
}

kernel void add_up(global const long* values, uint count, global long* sum) {
    if (item_index() < count) {
        wide_add(sum, values[item_index()]);
    }
}
