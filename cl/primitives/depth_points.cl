// Depth or disparity to metres and to points. Both are bound by memory on every device.
#include "common/depth.h"

kernel void depth_to_meters(DEPTH_SOURCE(map), IMAGE(float, metres)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < map_format.width && y < map_format.height) {
        ROW(metres, y)[x] = depth_at(DEPTH_ARGS(map), x, y);
    }
}

kernel void depth_to_points(DEPTH_SOURCE(map), IMAGE(float, points)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < map_format.width && y < map_format.height) {
        const float z = depth_at(DEPTH_ARGS(map), x, y);
        const float3 point = (float3)(ray_at(DEPTH_ARGS(map), x, y) * z, z);
        vstore3(z > 0 ? point : (float3)(NO_VALUE), x, ROW(points, y));
    }
}
