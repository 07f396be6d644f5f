#include "geometry/camera.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/angles.hpp"
#include "geometry/eigen.hpp"
#include "runtime/operation.hpp"
#include <ocellus/error.hpp>

namespace ocellus {
namespace {

using detail::Vector2;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kRightAngle = detail::kPi / 2;
// Newton's method doubles its digits each step; most of these are for the corners of wide lenses.
constexpr int kNewtonSteps = 40;
constexpr double kConverged = 1e-12;
constexpr double kDerivativeStep = 1e-7;

std::array<double, 12> coefficients(const Distortion& d) {
    return {d.k1, d.k2, d.p1, d.p2, d.k3, d.k4, d.k5, d.k6, d.s1, d.s2, d.s3, d.s4};
}

// The polynomial part of either model. For a fisheye, the length of (x, y) is the angle from the
// axis; otherwise it is that angle's tangent.
Vector2 distort(const Distortion& d, const Vector2& ray) {
    const double x = ray.x();
    const double y = ray.y();
    const double r2 = x * x + y * y;
    if (d.model == LensModel::Fisheye) {
        const double radial = 1 + r2 * (d.k1 + r2 * (d.k2 + r2 * (d.k3 + r2 * d.k4)));
        return radial * ray;
    }
    const double radial =
        (1 + r2 * (d.k1 + r2 * (d.k2 + r2 * d.k3))) / (1 + r2 * (d.k4 + r2 * (d.k5 + r2 * d.k6)));
    return {x * radial + 2 * d.p1 * x * y + d.p2 * (r2 + 2 * x * x) + r2 * (d.s1 + r2 * d.s2),
            y * radial + 2 * d.p2 * x * y + d.p1 * (r2 + 2 * y * y) + r2 * (d.s3 + r2 * d.s4)};
}

Vector2 undistort(const Distortion& d, const Vector2& target) {
    Vector2 ray = target;
    for (int step = 0; step < kNewtonSteps; ++step) {
        const Vector2 here = distort(d, ray);
        Eigen::Matrix2d changes;
        changes.col(0) = distort(d, ray + Vector2(kDerivativeStep, 0)) - here;
        changes.col(1) = distort(d, ray + Vector2(0, kDerivativeStep)) - here;
        if (!(changes.determinant() > 0 && changes(0, 0) > 0)) {
            break; // the polynomial has folded back
        }
        if ((target - here).norm() < kConverged) {
            return ray;
        }
        ray += kDerivativeStep * changes.inverse() * (target - here);
    }
    return {kNan, kNan};
}

} // namespace

std::string detail::camera_key(const Intrinsics& camera, Size size) {
    std::string key = to_text(size) + (camera.distortion.model == LensModel::Fisheye ? "f" : "r");
    const auto append = [&key](const auto& numbers) {
        key.append(reinterpret_cast<const char*>(numbers.data()), sizeof(numbers));
    };
    append(std::array{camera.fx, camera.fy, camera.cx, camera.cy});
    append(coefficients(camera.distortion));
    return key;
}

bool is_distorted(const Intrinsics& camera) {
    const auto all = coefficients(camera.distortion);
    return camera.distortion.model == LensModel::Fisheye ||
           std::any_of(all.begin(), all.end(), [](double value) { return value != 0; });
}

void validate(const Intrinsics& camera) {
    constexpr std::string_view kName = "camera intrinsics";
    detail::require_positive(kName, "fx", camera.fx);
    detail::require_positive(kName, "fy", camera.fy);
    detail::require(std::isfinite(camera.cx), kName, "cx must be finite");
    detail::require(std::isfinite(camera.cy), kName, "cy must be finite");
    for (const double value : coefficients(camera.distortion)) {
        detail::require(std::isfinite(value), kName, "the distortion coefficients must be finite");
    }
}

std::array<double, 2> project(const Intrinsics& camera, double x, double y, double z) {
    const double off_axis = std::hypot(x, y);
    const bool by_angle = camera.distortion.model == LensModel::Fisheye && off_axis > 0;
    const double scale = by_angle ? std::atan2(off_axis, z) / off_axis : 1 / z;
    const Vector2 bent = distort(camera.distortion, scale * Vector2(x, y));
    return {camera.fx * bent[0] + camera.cx, camera.fy * bent[1] + camera.cy};
}

std::array<double, 2> pixel_ray(const Intrinsics& camera, double u, double v) {
    const Vector2 bent((u - camera.cx) / camera.fx, (v - camera.cy) / camera.fy);
    if (!is_distorted(camera)) {
        return {bent[0], bent[1]};
    }
    const Vector2 ray = undistort(camera.distortion, bent);
    const double angle = std::hypot(ray[0], ray[1]);
    if (camera.distortion.model != LensModel::Fisheye || angle == 0) {
        return {ray[0], ray[1]};
    }
    const double scale = angle < kRightAngle ? std::tan(angle) / angle : kNan;
    return {ray[0] * scale, ray[1] * scale};
}

StereoCamera stereo_from_reprojection(const std::array<double, 16>& q) {
    constexpr std::array<int, 9> kZeros = {1, 2, 4, 6, 8, 9, 10, 12, 13};
    const bool has_form =
        std::all_of(q.begin(), q.end(), [](double value) { return std::isfinite(value); }) &&
        std::all_of(kZeros.begin(), kZeros.end(), [&](int at) { return q.at(at) == 0; }) &&
        q[0] != 0 && q[5] != 0 && q[14] != 0;
    if (!has_form) {
        throw InvalidArgument("Q is not a reprojection matrix: expected [1 0 0 -cx; 0 1 0 -cy; 0 0 "
                              "0 f; 0 0 1/b doffs/b]");
    }
    StereoCamera stereo;
    stereo.left = {q[11] / q[0], q[11] / q[5], -q[3] / q[0], -q[7] / q[5]};
    stereo.baseline = std::abs(q[0] / q[14]);
    stereo.disparity_offset = q[15] / q[14];
    validate(stereo.left);
    return stereo;
}

} // namespace ocellus
