// The projective geometry of four corners.
#pragma once

#include <ocellus/rectangles.hpp>

#include <string_view>

namespace ocellus::detail {

/// An unknown focal length is taken to be near that of a phone's main camera, in units of the
/// picture's longer side.
constexpr double kUsualFocalLength = 0.8;

using Point = std::array<double, 2>;
using FourPoints = std::array<Point, 4>;

/// The homography from the unit square to four points, row by row. Its columns are the two sides
/// and the first corner of the parallelogram in space whose picture the points are, at the scale
/// that puts that corner at z = 1.
std::array<double, 9> homography_from_square(const FourPoints& points);

/// The same from the pixels of an image of `size`, whose outer corners go to the points.
std::array<double, 9> homography_from_image(Size size, const FourPoints& points);

/// False for NaN too.
bool is_convex_and_clockwise(const FourPoints& points);

/// The corners as x / z and y / z of their rays, or as they are without a camera.
FourPoints corner_rays(const Corners& corners, const std::optional<Intrinsics>& camera);

/// `corner_rays`, or InvalidArgument if those are not convex and clockwise.
FourPoints checked_rays(std::string_view operation, const Corners& corners,
                        const std::optional<Intrinsics>& camera);

} // namespace ocellus::detail
