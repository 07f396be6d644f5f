// Each superpixel's centre, normal and coherence in space. The host defines GATED.

#include "superpixels/bounds.h"
#include "superpixels/results.h"
#include "superpixels/surface.h"

GROUP_KERNEL void measure_surfaces(CLOUD, IMAGE(const int, labels), global const int4* bounds,
                                   global SuperpixelSurface* surfaces) {
    local long scratch[kSurfaceFields];
    const int label = get_group_id(0);
    const int4 box = box_of(bounds, label);
    Surface surface = mean_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, (float3)0, scratch);
#if GATED
    surface = gated_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, surface, scratch);
#endif
    if (local_index() == 0) {
        const float3 normal = direction_of(surface.mean_normal);
        const SuperpixelSurface result = {
            surface.points,   surface.center.x,
            surface.center.y, surface.center.z,
            normal.x,         normal.y,
            normal.z,         fmin(exact_dot3(normal, surface.mean_normal), 1.0f)};
        surfaces[label] = result;
    }
}
