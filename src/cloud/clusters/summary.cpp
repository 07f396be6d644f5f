#include "cloud/octree/host_points.hpp"
#include "runtime/operation.hpp"

#include <ocellus/clusters.hpp>

namespace ocellus {

std::vector<ClusterSummary> summarize_clusters(const HostPoints& points,
                                               const std::vector<std::int32_t>& labels) {
    constexpr std::string_view kName = "summarize_clusters";
    detail::check_points(kName, points);
    detail::require(labels.size() == points.size, kName, "there must be one label for each point");
    std::vector<ClusterSummary> summaries;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (labels[i] < 0) {
            continue;
        }
        const auto label = static_cast<std::size_t>(labels[i]);
        detail::require(label < labels.size(), kName, "a label exceeds the number of points");
        summaries.resize(std::max(summaries.size(), label + 1));
        ClusterSummary& cluster = summaries[label];
        const detail::Coordinates point = detail::point_at(points, i);
        if (++cluster.size == 1) {
            cluster.low = cluster.high = point;
        }
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            // A running mean stays exact at survey coordinates, where a sum would not.
            cluster.center[axis] +=
                (point[axis] - cluster.center[axis]) / static_cast<double>(cluster.size);
            cluster.low[axis] = std::min(cluster.low[axis], point[axis]);
            cluster.high[axis] = std::max(cluster.high[axis], point[axis]);
        }
    }
    return summaries;
}

} // namespace ocellus
