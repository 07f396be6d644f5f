// The projective geometry of four corners.
#pragma once

#include <ocellus/rectangles.hpp>

#include <string_view>

namespace ocellus::detail {

using Point = std::array<double, 2>;
using FourPoints = std::array<Point, 4>;

struct Vector3 {
    double x = 0, y = 0, z = 0;
};

inline Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vector3 operator*(double factor, Vector3 a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}

/// The parallelogram in space whose picture four points are, at the scale that puts its first
/// corner at z = 1. As columns, the three vectors are the homography from the unit square.
struct Parallelogram {
    Vector3 across, down, origin;
};

Parallelogram lift(const FourPoints& points);

/// False for NaN too.
bool is_convex_and_clockwise(const FourPoints& points);

/// The corners as x / z and y / z of their rays, or as they are without a camera.
FourPoints corner_rays(const Corners& corners, const std::optional<Intrinsics>& camera);

/// `corner_rays`, or InvalidArgument if those are not convex and clockwise.
FourPoints checked_rays(std::string_view operation, const Corners& corners,
                        const std::optional<Intrinsics>& camera);

} // namespace ocellus::detail
