// How a kernel turns a stored map value into depth, and a pixel into a ray. The host includes this.
#pragma once

struct DepthFormat {
    int value_bytes;  // 1, 2, or 4 for float
    int is_disparity; // then value * gain + bias is 1 / z; otherwise it is z
    float gain, bias;
    float saturated; // this value and larger ones are no measurement
    int width, height;
    int has_rays; // the lens distorts, so rays come from a table
    float cx, cy, inverse_fx, inverse_fy;
};
