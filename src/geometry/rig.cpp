// Bouguet's rectification: each camera turns half way to the other, then both to their baseline.

#include "geometry/eigen.hpp"
#include "geometry/pose.hpp"
#include "runtime/operation.hpp"

#include <ocellus/stereo.hpp>

#include <cmath>

namespace ocellus {
namespace {

using detail::Matrix3;
using detail::Vector2;
using detail::Vector3;

constexpr std::string_view kName = "rectification";
/// The tangent of 60 degrees. Farther out, a flat picture of a fisheye's view is mostly its rim.
constexpr double kWidestRay = 1.7320508075688772;

/// Narrows `view`, a box of the rectified camera's rays, until the side's raw picture fills it.
void crop_to(Eigen::AlignedBox2d& view, const Rectification::Side& side, Size size) {
    constexpr int kSteps = 32;
    const Eigen::Map<const Matrix3> rotation(side.rotation.data());
    // NaN, where the lens has no ray or that points backward, fails every comparison.
    const auto ray_at = [&](double across, double down) -> Vector2 {
        const auto [x, y] =
            pixel_ray(side.raw, across * (size.width - 1), down * (size.height - 1));
        const Vector3 turned = rotation * Vector3(x, y, 1);
        return turned.head<2>() / (turned.z() > 0 ? turned.z() : NAN);
    };
    for (int step = 0; step <= kSteps; ++step) {
        const double along = static_cast<double>(step) / kSteps;
        view.min().x() = std::max(view.min().x(), ray_at(0, along).x());
        view.max().x() = std::min(view.max().x(), ray_at(1, along).x());
        view.min().y() = std::max(view.min().y(), ray_at(along, 0).y());
        view.max().y() = std::min(view.max().y(), ray_at(along, 1).y());
    }
}

Intrinsics widest_filled_view(const Rectification& rectification) {
    Eigen::AlignedBox2d view(Vector2::Constant(-kWidestRay), Vector2::Constant(kWidestRay));
    crop_to(view, rectification.left, rectification.size);
    crop_to(view, rectification.right, rectification.size);
    detail::require((view.sizes().array() > 0).all(), kName, "the cameras have no view in common");
    const Vector2 last(rectification.size.width - 1, rectification.size.height - 1);
    const double focal = last.cwiseQuotient(view.sizes()).maxCoeff();
    const Vector2 center = last / 2 - focal * view.center();
    return {focal, focal, center.x(), center.y()};
}

} // namespace

Rectification rectification_of(const StereoRig& rig, Size size) {
    validate(rig.left);
    validate(rig.right);
    detail::require_rotation(kName, rig.rotation);
    detail::require(size.width > 1 && size.height > 1, kName, "the pictures must be 2x2 or larger");
    const Vector3 translation(rig.translation.data());
    detail::require_positive(kName, "the baseline", translation.norm());

    const Eigen::AngleAxisd between(Matrix3(rig.rotation.data()));
    const Matrix3 half_way = Eigen::AngleAxisd(between.angle() / 2, between.axis()).matrix();
    const Vector3 baseline = -(half_way.transpose() * translation).normalized();
    detail::require(std::abs(baseline.x()) > std::hypot(baseline.y(), baseline.z()), kName,
                    "the cameras do not stand side by side");
    detail::require(baseline.x() > 0, kName,
                    "the cameras are swapped: the second stands to the left of the first");
    const Vector3 axis = baseline.cross(Vector3::UnitX());
    const Matrix3 level = Eigen::AngleAxisd(std::asin(axis.norm()), axis.normalized()).matrix();

    Rectification rectification{{rig.left}, {rig.right}, {}, size};
    Eigen::Map<Matrix3>(rectification.left.rotation.data()) = level * half_way;
    Eigen::Map<Matrix3>(rectification.right.rotation.data()) = level * half_way.transpose();
    rectification.camera = {widest_filled_view(rectification), translation.norm(), 0};
    return rectification;
}

} // namespace ocellus
