#include "cloud/normals/orient.hpp"
#include "cloud/octree/body.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr std::string_view kName = "cloud_normals";
constexpr std::size_t kBatchNeighbors = std::size_t{1} << 24;

// No sensor sees a cloud from so far away, so zero is then a map's origin and not a viewpoint.
bool lies_on_a_map(Queue& queue, const Octree& tree) {
    constexpr double kLeastDistance = 1e4;
    constexpr double kLeastSizes = 20;
    const detail::PointBounds box = detail::read_bounds(queue, tree.body().bounds);
    double distance = 0;
    double size = 0;
    for (std::size_t axis = 0; axis < box.low.size(); ++axis) {
        const double middle = tree.origin()[axis] + (box.low[axis] + box.high[axis]) / 2;
        distance = std::max(distance, std::abs(middle));
        size = std::max(size, box.high[axis] - box.low[axis]);
    }
    return distance > std::max(kLeastDistance, kLeastSizes * size);
}

// In homogeneous coordinates, relative to the tree's origin.
Float4 viewpoint_for(Queue& queue, const Octree& tree, const CloudNormalOptions& options) {
    const bool may_be_map =
        options.orient == Orient::Auto && options.viewpoint == std::array{0., 0., 0.};
    if (options.orient == Orient::Up || (may_be_map && lies_on_a_map(queue, tree))) {
        return {0, 0, 1, 0};
    }
    const auto relative = [&](std::size_t axis) {
        return static_cast<float>(options.viewpoint[axis] - tree.origin()[axis]);
    };
    return {relative(0), relative(1), relative(2), 1};
}

class PlaneFitter {
public:
    PlaneFitter(Queue& queue, const Octree& tree, Float4 viewpoint, const CloudNormals& result)
        : queue_(queue), program_(queue, "cloud/normals/normals.cl"), tree_(tree),
          points_(tree.points(queue)), viewpoint_(viewpoint), result_(result) {}

    void fit_nearest(int k, float radius) const {
        NearestOptions search;
        search.k = std::min({k, static_cast<int>(tree_.size()), most_points()});
        search.max_distance = radius;
        search.squared = true;
        const std::size_t step =
            detail::ceil_div(kBatchNeighbors, static_cast<std::size_t>(search.k));
        detail::in_parts(points_.size(), step, [&](std::size_t first, std::size_t count) {
            fit(first, count, {}, search.k,
                k_nearest(queue_, tree_, points_.slice(first, count), search).indices);
        });
    }

    void fit_within(float radius) const {
        const auto count = static_cast<std::uint32_t>(points_.size());
        const Buffer<std::int32_t> originals = k_nearest(queue_, tree_, points_).indices;
        const auto radii = queue_.buffer<float>(count);
        program_.launch("spare_copies", detail::items(count), originals, count, radius, radii);
        RadiusOptions search;
        search.radii = radii;
        search.squared = true;
        const auto fit_batch = [&](std::size_t first, const RadiusNeighbors& batch) {
            fit(first, batch.counts.size(), batch.offsets, most_points(), batch.indices);
        };
        radius_search_in_batches(queue_, tree_, points_, search, fit_batch, kBatchNeighbors);
        program_.launch("fill_in_copies", detail::items(count), originals, count, result_.normals,
                        result_.curvature);
    }

private:
    int most_points() const { return tree_.body().limits.plane_points; }

    void fit(std::size_t first, std::size_t count, const Buffer<std::int64_t>& offsets,
             int row_length, const Buffer<std::int32_t>& neighbors) const {
        program_.launch("fit_normals", detail::items(count), points_,
                        static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count),
                        offsets, row_length, neighbors, viewpoint_, result_.normals,
                        result_.curvature);
    }

    Queue& queue_;
    detail::Program program_;
    const Octree& tree_;
    Buffer<Float3> points_;
    Float4 viewpoint_;
    const CloudNormals& result_;
};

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
        OptionInfo("orient", &options.orient, "auto|viewpoint|up|consistent",
                   "Where normals point; auto is the viewpoint, or up at map coordinates"),
    };
}

CloudNormals cloud_normals(Queue& queue, const Octree& tree, const CloudNormalOptions& options,
                           CloudNormals reuse) {
    detail::require_same_context(kName, queue, tree);
    detail::check_options(kName, options);
    if (options.k == 0) {
        detail::require_positive(kName, "radius", options.radius);
    }
    const bool consistent = options.orient == Orient::Consistent;
    detail::require(!consistent || tree.size() <= detail::kMaxOrientedPoints, kName,
                    "orient = consistent takes at most 2^28 points");
    detail::reuse_or_allocate(queue, reuse.normals, tree.size());
    detail::reuse_or_allocate(queue, reuse.curvature, tree.size());
    if (tree.size() == 0) {
        return reuse;
    }
    const PlaneFitter fitter(queue, tree, viewpoint_for(queue, tree, options), reuse);
    if (options.k == 0) {
        fitter.fit_within(options.radius);
    } else {
        fitter.fit_nearest(options.k, options.radius);
    }
    if (consistent && tree.finite_size() > 0) {
        detail::orient_consistently(queue, tree.body(), reuse.normals);
    }
    return reuse;
}

} // namespace ocellus
