// Camera models. The camera frame has x right, y down and z forward, in metres. Pixel (0, 0) is the
// centre of the top-left pixel.
#pragma once

#include <array>

#include <ocellus/export.hpp>

namespace ocellus {

enum class LensModel {
    RadialTangential, ///< OpenCV's standard model; `plumb_bob` and `rational_polynomial` in ROS.
    Fisheye,          ///< OpenCV's fisheye model; `equidistant` in ROS. Uses k1 to k4 only.
};

/// Lens distortion, with OpenCV's names and in its order. The default is an ideal pinhole.
struct Distortion {
    double k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0;
    double k4 = 0, k5 = 0, k6 = 0;         ///< The denominator of the rational model.
    double s1 = 0, s2 = 0, s3 = 0, s4 = 0; ///< Thin prism.
    LensModel model = LensModel::RadialTangential;
};

/// One camera: focal lengths and principal point in pixels, and its lens.
struct Intrinsics {
    double fx = 0, fy = 0, cx = 0, cy = 0;
    Distortion distortion = {};
};

/// A rectified stereo pair: z = fx * baseline / (disparity + disparity_offset).
struct StereoCamera {
    Intrinsics left = {};        ///< From the projection matrix P, so without distortion.
    double baseline = 0;         ///< Metres.
    double disparity_offset = 0; ///< Pixels: right cx minus left cx, Middlebury's `doffs`.
};

/// False for an ideal pinhole.
OCELLUS_API bool is_distorted(const Intrinsics& camera);

/// Throws InvalidArgument, naming the field, unless all are finite and fx and fy are positive.
OCELLUS_API void validate(const Intrinsics& camera);

/// The pixel at which a point in front of the camera appears, lens distortion included.
OCELLUS_API std::array<double, 2> project(const Intrinsics& camera, double x, double y, double z);

/// The inverse of `project`: (x / z, y / z) of the points seen at a pixel. NaN where the lens model
/// has no such ray, as beyond 90 degrees from the axis of a fisheye.
OCELLUS_API std::array<double, 2> pixel_ray(const Intrinsics& camera, double u, double v);

/// The pair that a 4x4 reprojection matrix Q describes (row by row, at any overall scale), with the
/// baseline in Q's length unit and positive whichever sign Q gives it. Throws InvalidArgument if
/// the matrix does not have Q's form.
OCELLUS_API StereoCamera stereo_from_reprojection(const std::array<double, 16>& q);

} // namespace ocellus
