#include <ocellus/planes.hpp>

#include "depth/maps/depth_source.hpp"
#include "runtime/operation.hpp"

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

Image<float> filter_depth(Queue& queue, const PictureView& picture, const DepthView& depth,
                          const Intrinsics& camera, const DepthFilterOptions& options,
                          Image<float> reuse) {
    constexpr std::string_view kName = "filter_depth";
    require_same_size(kName, "picture", picture.size(), "depth", depth.size());
    require_between(kName, "radius", options.radius, 1, DepthTiles::kMaxRadius);
    require_between(kName, "space_sigma", options.space_sigma, 0.1, 1e6);
    require_between(kName, "color_sigma", options.color_sigma, 0.1, 1e6);
    require_between(kName, "depth_noise", options.depth_noise, 1e-6, 1e6);

    const DepthSource source(queue, depth, camera);
    reuse_or_allocate(queue, reuse, depth.size());
    const Float4 falloffs = {falloff(options.space_sigma), falloff(options.color_sigma),
                             falloff(kDepthSigmaInDeviations * options.depth_noise), 0};
    const DepthTiles windows(queue, "depth/filter/depth_filter.cl", depth.size(),
                             picture_defines(picture.format()));
    windows.program.launch("filter_depth", windows.tiles, picture, source.pixels, source.rays,
                           source.format, options.radius, falloffs, options.fill_holes, reuse);
    return reuse;
}

} // namespace ocellus
