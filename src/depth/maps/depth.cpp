#include <ocellus/depth.hpp>

#include <cmath>
#include <limits>
#include <vector>

#include "depth/maps/depth_source.hpp"
#include "geometry/camera.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

namespace ocellus {
namespace detail {
namespace {

constexpr std::string_view kProgram = "depth/maps/depth.cl";
constexpr double kMillimetresPerMetre = 1000;
constexpr double kKittiDisparityScale = 256;
// With its margin and row sums, a tile of this size fills 25 KB of the 32 KB of local memory.
constexpr Size kTile = {32, 16};

// `encoding` with its scale settled. A `customary_scale` of 0 means that there is none.
DepthEncoding checked(DepthEncoding encoding, double customary_scale) {
    constexpr std::string_view kName = "depth encoding";
    if (encoding.scale == 0) {
        require(customary_scale > 0, kName, "8-bit depth needs a scale (stored value per metre)");
        encoding.scale = customary_scale;
    }
    require_positive(kName, "scale", encoding.scale);
    require(std::isfinite(encoding.stored_offset), kName, "stored_offset must be finite");
    if (is_disparity(encoding)) {
        require(encoding.baseline != 0, kName, "disparity needs the stereo baseline, in metres");
        require_positive(kName, "baseline", encoding.baseline);
        require(std::isfinite(encoding.disparity_offset), kName, "disparity_offset must be finite");
    }
    return encoding;
}

Buffer<Float2> ray_table(Queue& queue, const Intrinsics& camera, Size size) {
    return table(queue, "rays " + camera_key(camera, size), [&] {
        std::vector<Float2> rays;
        rays.reserve(size.area());
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const auto [right, down] = pixel_ray(camera, x, y);
                rays.push_back({static_cast<float>(right), static_cast<float>(down)});
            }
        }
        return rays;
    });
}

Defines tile_defines(Defines defines) {
    defines.insert(defines.end(), {{"TILE_WIDTH", kTile.width},
                                   {"TILE_HEIGHT", kTile.height},
                                   {"MAX_RADIUS", DepthTiles::kMaxRadius}});
    return defines;
}

/// Runs a kernel that turns each pixel of the map into one of `result`.
template <class T>
Image<T> convert(Queue& queue, std::string_view kernel, const DepthView& depth,
                 const Intrinsics& camera, Image<T> result) {
    const DepthSource source(queue, depth, camera);
    reuse_or_allocate(queue, result, depth.size());
    const DepthTiles windows(queue, kProgram, depth.size());
    windows.program.launch(kernel, windows.tiles, source.pixels, source.rays, source.format,
                           result);
    return result;
}

} // namespace

DepthSource::DepthSource(Queue& queue, const DepthView& depth, const Intrinsics& camera) {
    validate(camera);
    std::visit(
        [&](const auto& image) {
            pixels = image.bytes();
            format.value_bytes = sizeof(typename std::decay_t<decltype(image)>::Element);
        },
        depth.pixels());

    const DepthEncoding& encoding = depth.encoding();
    double gain = 1 / encoding.scale;
    double bias = -encoding.stored_offset * gain;
    if (is_disparity(encoding)) {
        gain /= camera.fx * encoding.baseline;
        bias = (bias + encoding.disparity_offset) / (camera.fx * encoding.baseline);
    }
    format.is_disparity = is_disparity(encoding) ? 1 : 0;
    format.gain = static_cast<float>(gain);
    format.bias = static_cast<float>(bias);
    const bool saturates = format.value_bytes == 2 && !is_disparity(encoding);
    format.saturated = saturates ? UINT16_MAX : std::numeric_limits<float>::max();

    format.width = depth.size().width;
    format.height = depth.size().height;
    format.cx = static_cast<float>(camera.cx);
    format.cy = static_cast<float>(camera.cy);
    format.inverse_fx = static_cast<float>(1 / camera.fx);
    format.inverse_fy = static_cast<float>(1 / camera.fy);
    if (is_distorted(camera)) {
        format.has_rays = 1;
        rays = ray_table(queue, camera, depth.size());
    }
}

DepthTiles::DepthTiles(Queue& queue, std::string_view path, Size size, Defines defines)
    : tiles(groups(ceil_div(size.width, kTile.width), ceil_div(size.height, kTile.height))),
      program(queue, path, tile_defines(std::move(defines))) {}

void write_cloud(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                 const DepthNormalOptions& options, const ImageView<Float3>& points,
                 const ImageView<Float3>& normals) {
    const DepthSource source(queue, depth, camera);
    const Float2 focal = {static_cast<float>(camera.fx), static_cast<float>(camera.fy)};
    const DepthTiles windows(queue, kProgram, depth.size());
    windows.program.launch("depth_to_normals", windows.tiles, source.pixels, source.rays,
                           source.format, focal, options.radius, options.max_step, normals, points);
}

} // namespace detail

using detail::checked;

DepthView::DepthView(const ImageView<std::uint16_t>& image, const DepthEncoding& encoding)
    : pixels_(image),
      encoding_(checked(encoding, detail::is_disparity(encoding) ? detail::kKittiDisparityScale
                                                                 : detail::kMillimetresPerMetre)) {}

DepthView::DepthView(const ImageView<float>& image, const DepthEncoding& encoding)
    : pixels_(image), encoding_(checked(encoding, 1)) {}

DepthView::DepthView(const ImageView<std::uint8_t>& image, const DepthEncoding& encoding)
    : pixels_(image), encoding_(checked(encoding, detail::is_disparity(encoding) ? 1 : 0)) {}

Size DepthView::size() const {
    return std::visit([](const auto& image) { return image.size(); }, pixels_);
}

Image<float> depth_to_meters(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                             Image<float> reuse) {
    return detail::convert(queue, "depth_to_meters", depth, camera, std::move(reuse));
}

Image<Float3> depth_to_points(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                              Image<Float3> reuse) {
    return detail::convert(queue, "depth_to_points", depth, camera, std::move(reuse));
}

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

Image<Float3> depth_to_normals(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                               const DepthNormalOptions& options, Image<Float3> reuse) {
    constexpr std::string_view kName = "depth_to_normals";
    detail::check_options(kName, options);
    detail::require_positive(kName, "max_step", options.max_step);

    detail::reuse_or_allocate(queue, reuse, depth.size());
    detail::write_cloud(queue, depth, camera, options, {}, reuse);
    return reuse;
}

} // namespace ocellus
