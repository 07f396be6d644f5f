#include <ocellus/octree.hpp>

namespace ocellus {

OptionTable option_table(CloudNormalOptions& options) {
    auto& [x, y, z] = options.viewpoint;
    return {
        OptionInfo("k", &options.k, "Fit each plane to the K nearest points")
            .range(3, kMaxPoints)
            .or_zero(),
        OptionInfo("radius", &options.radius,
                   "Fit it to all points this near, or to the K nearest of them")
            .range(0)
            .or_infinity(),
        OptionInfo("viewpoint", {{"viewpoint.x", &x}, {"viewpoint.y", &y}, {"viewpoint.z", &z}},
                   "Normals point toward it"),
    };
}

} // namespace ocellus
