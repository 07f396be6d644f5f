// The public calls: their checks, their defaults, and the frames that the points are moved into.
#include "cloud/octree/host_points.hpp"
#include "cloud/register/icp.hpp"
#include "geometry/pose.hpp"
#include "runtime/option_table.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kName = "register_clouds";

RegisterOptions with_defaults(RegisterOptions options, double spread, std::size_t most_points) {
    constexpr std::size_t kMostUnthinned = 20'000;
    constexpr double kVoxelsPerSpread = 40;
    constexpr double kVoxelsPerDistance = 4;
    const double usual_voxel = spread / kVoxelsPerSpread;
    const double voxel = options.voxel.value_or(most_points > kMostUnthinned ? usual_voxel : 0);
    if (options.max_distance == 0) {
        options.max_distance = kVoxelsPerDistance * (voxel > 0 ? voxel : usual_voxel);
    }
    options.voxel = voxel;
    return options;
}

Alignment without_points(const RegisterOptions& options, const char* cloud) {
    Alignment result;
    result.transform = options.initial;
    result.reason = std::string("the ") + cloud + " has too few distinct finite points";
    return result;
}

Pose shift_by(const detail::Coordinates& offset, double sign) {
    Pose shift;
    shift.translation = {sign * offset[0], sign * offset[1], sign * offset[2]};
    return shift;
}

} // namespace

OptionTable option_table(RegisterOptions& options) {
    return {
        OptionInfo(
            "method", &options.method, "gicp|plane|point",
            "Measure across both clouds' surfaces, to the target's planes, or to its points"),
        OptionInfo("voxel", &options.voxel,
                   "Thin both clouds to this first; 0 keeps all; without it, by the cloud's size")
            .range(1e-15, 1e15)
            .or_zero(),
        OptionInfo("max_distance", &options.max_distance,
                   "Points that are farther apart do not match; without it, four voxels")
            .range(1e-12, 1e12)
            .or_zero(),
        OptionInfo("max_iterations", &options.max_iterations, "The most steps").range(1, 10'000),
    };
}

Alignment register_clouds(Queue& queue, const PointsView& source, const PointsView& target,
                          const RegisterOptions& options) {
    detail::check_options(kName, options);
    detail::check_pose(kName, options.initial);
    const detail::Bulk bulk = detail::measure_bulk(queue, source);
    if (bulk.spread == 0) {
        return without_points(options, "source");
    }
    const RegisterOptions chosen =
        with_defaults(options, bulk.spread, std::max(source.size(), target.size()));
    const detail::Scan fixed(queue, target, chosen.voxel.value_or(0));
    if (fixed.tree.finite_size() == 0) {
        return without_points(options, "target");
    }
    const detail::Scan moving(queue, source, chosen.voxel.value_or(0));
    return detail::iterate_closest_points(queue, moving, fixed, bulk, chosen);
}

Alignment register_clouds(Queue& queue, const HostPoints& source, const HostPoints& target,
                          const RegisterOptions& options) {
    detail::check_points(kName, source);
    detail::check_points(kName, target);
    const detail::Coordinates source_origin = detail::choose_origin(source);
    const detail::Coordinates target_origin = detail::choose_origin(target);
    RegisterOptions local = options;
    local.initial =
        compose(shift_by(target_origin, -1), compose(options.initial, shift_by(source_origin, 1)));
    Alignment result = register_clouds(queue, detail::upload_points(queue, source, source_origin),
                                       detail::upload_points(queue, target, target_origin), local);
    result.transform =
        compose(shift_by(target_origin, 1), compose(result.transform, shift_by(source_origin, -1)));
    return result;
}

} // namespace ocellus
