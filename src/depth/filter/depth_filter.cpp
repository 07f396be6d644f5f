#include <ocellus/planes.hpp>

#include "depth/maps/depth_source.hpp"
#include "primitives/range.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

namespace ocellus {
namespace {

using namespace detail;

// Wide enough that a pixel's own noise hardly biases the average about it.
constexpr float kDepthSigmaInDeviations = 3;

// The kernel's weight is exp(-8 * falloff * difference^2).
float falloff(float sigma) {
    return 1 / (16 * sigma * sigma);
}

} // namespace

OptionTable option_table(DepthFilterOptions& options) {
    return {
        OptionInfo("radius", &options.radius, "Half the side of the window")
            .in("pixels")
            .range(1, DepthTiles::kMaxRadius),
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

Image<float> filter_depth(Queue& queue, const PictureView& picture, const DepthView& depth,
                          const Intrinsics& camera, const DepthFilterOptions& options,
                          Image<float> reuse) {
    constexpr std::string_view kName = "filter_depth";
    require_same_size(kName, "picture", picture.size(), "depth", depth.size());
    check_options(kName, options);

    const DepthSource source(queue, depth, camera);
    reuse_or_allocate(queue, reuse, depth.size());
    const Float4 falloffs = {falloff(options.space_sigma), falloff(options.color_sigma),
                             falloff(kDepthSigmaInDeviations * options.depth_noise), 0};
    const DepthTiles windows(queue, "depth/filter/depth_filter.cl", depth.size(),
                             picture_defines(picture.format()));
    windows.program.launch("filter_depth", windows.tiles, fitted(queue, picture), source.pixels,
                           source.rays, source.format, options.radius, falloffs, options.fill_holes,
                           reuse);
    return reuse;
}

} // namespace ocellus
