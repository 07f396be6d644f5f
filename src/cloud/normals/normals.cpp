#include "cloud/octree/body.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr std::string_view kName = "cloud_normals";

Float4 relative_viewpoint(const Octree& tree, const CloudNormalOptions& options) {
    const auto relative = [&](std::size_t axis) {
        return static_cast<float>(options.viewpoint[axis] - tree.origin()[axis]);
    };
    return {relative(0), relative(1), relative(2), 0};
}

} // namespace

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

CloudNormals cloud_normals(Queue& queue, const Octree& tree, const CloudNormalOptions& options,
                           CloudNormals reuse) {
    constexpr std::size_t kBatchNeighbors = std::size_t{1} << 24;
    detail::require_same_context(kName, queue, tree);
    detail::check_options(kName, options);
    if (options.k == 0) {
        detail::require_positive(kName, "radius", options.radius);
    }
    detail::reuse_or_allocate(queue, reuse.normals, tree.size());
    detail::reuse_or_allocate(queue, reuse.curvature, tree.size());
    if (tree.size() == 0) {
        return reuse;
    }
    const Buffer<Float3> points = tree.points(queue);
    const int most = tree.body().limits.plane_points;
    const int k = std::min({options.k, static_cast<int>(tree.size()), most});
    const auto fit = [&](std::size_t first, std::size_t count, const Buffer<std::int64_t>& offsets,
                         const Buffer<std::int32_t>& neighbors) {
        detail::Program(queue, "cloud/normals/normals.cl")
            .launch("fit_normals", detail::items(count), points, static_cast<std::uint32_t>(first),
                    static_cast<std::uint32_t>(count), offsets, k == 0 ? most : k, neighbors,
                    relative_viewpoint(tree, options), reuse.normals, reuse.curvature);
    };

    if (k == 0) {
        RadiusOptions search;
        search.radius = options.radius;
        search.squared = true;
        const auto fit_batch = [&](std::size_t first, const RadiusNeighbors& batch) {
            fit(first, batch.counts.size(), batch.offsets, batch.indices);
        };
        radius_search_in_batches(queue, tree, points, search, fit_batch, kBatchNeighbors);
        return reuse;
    }
    NearestOptions search;
    search.k = k;
    search.max_distance = options.radius;
    search.squared = true;
    const std::size_t step = detail::ceil_div(kBatchNeighbors, static_cast<std::size_t>(k));
    for (std::size_t first = 0; first < points.size(); first += step) {
        const std::size_t count = std::min(step, points.size() - first);
        fit(first, count, {}, k_nearest(queue, tree, points.slice(first, count), search).indices);
    }
    return reuse;
}

} // namespace ocellus
