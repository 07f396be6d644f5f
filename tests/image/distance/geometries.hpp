#pragma once

#include <ocellus/distance.hpp>

namespace ocellus::test {

inline DistanceGeometry geometry_of(DistanceMetric metric) {
    DistanceGeometry geometry;
    geometry.metric = metric;
    return geometry;
}

/// The promised accuracy on the sphere, in radians.
constexpr double kArcTolerance = 1e-5;

} // namespace ocellus::test
