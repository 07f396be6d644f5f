#include "depth/maps/depth_source.hpp"

#include <ocellus/planes.hpp>

namespace ocellus {

OptionTable option_table(DepthFilterOptions& options) {
    return {
        OptionInfo("radius", &options.radius, "Half the side of the window")
            .in("pixels")
            .range(1, detail::DepthTiles::kMaxRadius),
        OptionInfo("space_sigma", &options.space_sigma, "Deviation of the weight in space")
            .in("pixels")
            .range(0.1, 1e6),
        OptionInfo("color_sigma", &options.color_sigma, "Deviation of the weight in 8-bit colour")
            .in("levels")
            .range(0.1, 1e6),
        OptionInfo("depth_noise", &options.depth_noise, "Deviation of depth at 1 m")
            .in("metres")
            .range(1e-6, 1e6),
        OptionInfo("fill_holes", &options.fill_holes,
                   "A pixel without depth continues the surface most like it in colour"),
    };
}

} // namespace ocellus
