// A nested struct of vectors that is initialised with constants, and copied, comes out as zeros.
// Expected: 7
typedef struct {
    float4 first;
    float4 second;
} Inner;

typedef struct {
    Inner inner;
    float2 third;
    float2 fourth;
} Outer;

kernel void fault(global int* out, int one) {
    local Outer copies[2];
    const Outer known = {{(float4)(7, 0, 0, 0), (float4)(0)}, (float2)(0), (float2)(0)};
    copies[one] = known;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = copies[1].inner.first.x;
}
