#include "cloud/downsample/methods.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

namespace ocellus {
namespace {

using detail::kDownsample;
using detail::require;

void check(const DownsampleOptions& options, std::size_t points) {
    detail::check_options(kDownsample, options);
    detail::require_between(kDownsample, "clouds", options.clouds, 1, kMaxPoints);
    require((options.voxel > 0) != (options.farthest > 0), kDownsample,
            "set either voxel or farthest");
    require(options.clouds == 1 || options.farthest > 0, kDownsample, "clouds needs farthest");
    require(points % static_cast<std::size_t>(options.clouds) == 0, kDownsample,
            "the points do not divide into that many clouds; pad the smaller ones with NaN");
}

} // namespace

OptionTable option_table(DownsampleOptions& options) {
    return {
        OptionInfo("voxel", &options.voxel, "Keep the mean of each voxel with this side")
            .range(1e-15, 1e15)
            .or_zero(),
        OptionInfo("farthest", &options.farthest,
                   "Keep this many points, each the farthest from those before it")
            .range(1, kMaxPoints)
            .or_zero(),
    };
}

Downsampled downsample(Queue& queue, const PointsView& points, const DownsampleOptions& options,
                       Downsampled reuse) {
    check(options, points.size());
    reuse.origin = {};
    if (options.voxel > 0) {
        reuse.indices = {};
        detail::average_voxels(queue, points, options.voxel, reuse);
    } else {
        reuse.voxels = {};
        detail::sample_farthest(queue, points, options, reuse);
    }
    return reuse;
}

Downsampled downsample(Queue& queue, const HostPoints& points, const DownsampleOptions& options,
                       Downsampled reuse) {
    detail::check_points(kDownsample, points);
    check(options, points.size);
    detail::Coordinates origin = detail::choose_origin(points);
    const Buffer<Float3> uploaded =
        points.doubles && options.voxel > 0
            ? detail::upload_within_voxels(queue, points, options.voxel, origin)
            : detail::upload_points(queue, points, origin);
    Downsampled result = downsample(queue, uploaded, options, std::move(reuse));
    result.origin = origin;
    return result;
}

} // namespace ocellus
