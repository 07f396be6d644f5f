#pragma once

// DBSCAN, and connected clusters, of a point cloud.

#include <ocellus/octree.hpp>

namespace ocellus {

struct ClusterOptions {
    /// Points at this distance or less are neighbours. It has no default.
    float radius = 0;
    /// A core point has so many neighbours, itself counted. Core points that are neighbours share a
    /// cluster. Any other point joins, of the clusters with a core point among its neighbours, the
    /// one whose first core point comes first. With 1, the clusters are the connected sets.
    int min_points = 1;
    /// A cluster with fewer points counts as noise.
    int min_size = 1;
};
OCELLUS_API OptionTable option_table(ClusterOptions& options);

struct Clusters {
    /// For each point its cluster, or -1 for noise and for a point that is not finite. Clusters are
    /// numbered in the order of their lowest indices.
    Buffer<std::int32_t> labels;
    int count = 0;
};

/// Waits. It keeps no lists of neighbours, so its memory does not depend on the radius.
OCELLUS_API Clusters clusters(Queue& queue, const Octree& tree, const ClusterOptions& options,
                              Clusters reuse = {});

struct ClusterSummary {
    std::size_t size = 0;
    std::array<double, 3> center{}; ///< The mean of its points.
    std::array<double, 3> low{};    ///< The corners of the box around them.
    std::array<double, 3> high{};
};

/// One entry for each label from 0 to the greatest. On the host, in the caller's own coordinates.
OCELLUS_API std::vector<ClusterSummary> summarize_clusters(const HostPoints& points,
                                                           const std::vector<std::int32_t>& labels);

} // namespace ocellus
