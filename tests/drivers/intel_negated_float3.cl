// A negated float3 loses its y and z at a barrier if its x was used before it.
// Items: 8
// Expected: -1 -2 -3
kernel void fault(global int* out, int one) {
    local float first[8];
    const int id = get_local_id(0);
    const float3 negated = -((float3)(1, 2, 3) + (float)id);
    first[id] = negated.x;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        out[0] = first[0];
        out[1] = negated.y;
        out[2] = negated.z;
    }
}
