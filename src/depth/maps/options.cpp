#include "depth/maps/depth_source.hpp"

#include <ocellus/depth.hpp>

namespace ocellus {

OptionTable option_table(DepthNormalOptions& options) {
    return {
        OptionInfo("radius", &options.radius, "Half the side of the window")
            .in("pixels")
            .range(1, detail::DepthTiles::kMaxRadius),
        OptionInfo("max_step", &options.max_step,
                   "The share by which depth may change between neighbours; above 0")
            .range(0, 1),
    };
}

} // namespace ocellus
