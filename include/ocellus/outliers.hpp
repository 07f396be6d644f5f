#pragma once

// Stray points of a cloud.

#include <ocellus/octree.hpp>

namespace ocellus {

struct OutlierOptions {
    /// A point is an outlier if its mean distance to the `k` nearest other points exceeds the
    /// cloud's mean of that distance by more than `sigma` sample deviations.
    int k = 20;
    float sigma = 2;
    /// Above 0, a point is an outlier instead if fewer than `min_neighbors` others lie this near.
    float radius = 0;
    int min_neighbors = 2;
};
OCELLUS_API OptionTable option_table(OutlierOptions& options);

struct Outliers {
    /// For each point, 1 if it is an outlier or is not finite, else 0.
    Buffer<std::uint8_t> mask;
    /// The indices of all other points, in ascending order.
    Buffer<std::int32_t> inliers;
    /// Those points, relative to the tree's origin.
    Buffer<Float3> points;
};

/// Waits.
OCELLUS_API Outliers outliers(Queue& queue, const Octree& tree, const OutlierOptions& options = {},
                              Outliers reuse = {});

} // namespace ocellus
