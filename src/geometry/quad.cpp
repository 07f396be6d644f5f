#include "geometry/quad.hpp"

#include "geometry/eigen.hpp"
#include "runtime/operation.hpp"

#include <cmath>

namespace ocellus::detail {

namespace {

/// Twice the area of a triangle; positive if it runs clockwise with y down.
double turn(const Point& a, const Point& b, const Point& c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

} // namespace

std::array<double, 9> homography_from_square(const FourPoints& points) {
    const auto& [first, second, third, fourth] = points;
    // The diagonals halve each other, which makes each corner's depth proportional to the area of
    // the triangle of the other three.
    const double unit = turn(second, third, fourth);
    const auto ray = [](const Point& point) { return Vector3(point[0], point[1], 1); };
    std::array<double, 9> entries{};
    Eigen::Map<Matrix3> homography(entries.data());
    homography.col(0) = turn(third, fourth, first) / unit * ray(second) - ray(first);
    homography.col(1) = turn(first, second, third) / unit * ray(fourth) - ray(first);
    homography.col(2) = ray(first);
    return entries;
}

std::array<double, 9> homography_from_image(Size size, const FourPoints& points) {
    std::array<double, 9> entries = homography_from_square(points);
    Eigen::Map<Matrix3> homography(entries.data());
    homography.col(0) *= 1.0 / size.width;
    homography.col(1) *= 1.0 / size.height;
    homography.col(2) += 0.5 * (homography.col(0) + homography.col(1)); // to a pixel's centre
    return entries;
}

bool is_convex_and_clockwise(const FourPoints& points) {
    for (std::size_t i = 0; i < 4; ++i) {
        const double area = turn(points[i], points[(i + 1) % 4], points[(i + 2) % 4]);
        if (!std::isfinite(area) || area <= 0) {
            return false;
        }
    }
    return true;
}

FourPoints corner_rays(const Corners& corners, const std::optional<Intrinsics>& camera) {
    FourPoints rays;
    for (std::size_t i = 0; i < 4; ++i) {
        const auto [x, y] = corners[i];
        rays[i] = camera ? pixel_ray(*camera, x, y) : Point{x, y};
    }
    return rays;
}

FourPoints checked_rays(std::string_view operation, const Corners& corners,
                        const std::optional<Intrinsics>& camera) {
    if (camera) {
        validate(*camera);
    }
    const FourPoints rays = corner_rays(corners, camera);
    require(is_convex_and_clockwise(rays), operation,
            "the corners must be convex and clockwise, and within the lens's field of view");
    return rays;
}

} // namespace ocellus::detail
