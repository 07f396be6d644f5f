// A fused multiply-add without branches, for a GPU that has no such instruction, and for llvmpipe.
// A driver's own has so many that a kernel with a few hundred of them can take minutes to compile.
// The method is Boldo and Melquiond's: the exact errors of the product and of the sum are added
// with rounding to odd, so that the last addition rounds as a single one would. It is exact for
// operands and products between 2^-100 and 2^100 in size.
#pragma once

#ifdef SOFTWARE_FMA

#define UPPER_HALF(value) (4097.0f * (value) - (4097.0f * (value) - (value)))
#define SUM_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

#define DEFINE_FMA(Floats, Ints)                                                                   \
    INLINE __attribute__((overloadable)) Floats software_fma(Floats a, Floats b, Floats c) {       \
        const Floats a_high = UPPER_HALF(a), a_low = a - a_high;                                   \
        const Floats b_high = UPPER_HALF(b), b_low = b - b_high;                                   \
        const Floats product = a * b;                                                              \
        const Floats product_error =                                                               \
            a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;           \
        const Floats sum = product + c;                                                            \
        const Floats sum_error = SUM_ERROR(product, c, sum);                                       \
        const Floats error = sum_error + product_error;                                            \
        const Floats lost = SUM_ERROR(sum_error, product_error, error);                            \
        const Ints toward_zero = as_##Ints(error) + ((as_##Ints(error) ^ as_##Ints(lost)) >> 31);  \
        const Floats odd_error = lost != 0 ? as_##Floats(toward_zero | 1) : error;                 \
        return fabs(error) > 0 ? sum + odd_error : sum; /* the error of an infinite sum is NaN */  \
    }

DEFINE_FMA(float, int)
DEFINE_FMA(float2, int2)
DEFINE_FMA(float3, int3)
DEFINE_FMA(float4, int4)
DEFINE_FMA(float8, int8)
DEFINE_FMA(float16, int16)

#undef fma
#define fma software_fma

#endif
