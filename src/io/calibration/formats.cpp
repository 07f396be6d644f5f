#include "io/calibration/formats.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "io/text.hpp"
#include <ocellus/error.hpp>

namespace ocellus::io::detail {
namespace {

using Camera = Calibration::Camera;
using Names = Fields::Names;

constexpr double kMillimetre = 1e-3;
constexpr double kCentimetre = 1e-2;
// Cameras stand between 1.5 cm and 1.5 m apart, and those over 25 cm are rarely measured in cm.
constexpr double kMostMetres = 1.5;
constexpr double kMostCentimetres = 25;
// Below this share of fx, skew moves no pixel of an ordinary picture by as much as half a pixel.
constexpr double kNegligibleSkew = 1e-3;

const Names kDistortionNames = {"distortion_coefficients",
                                "distortion_coeffs",
                                "dist_coeffs",
                                "dist_coeff",
                                "distcoeffs",
                                "distortion",
                                "coeffs",
                                "dist",
                                "d",
                                "d1",
                                "distcoeffs1"};

// A projection matrix: its camera, and how far to the right of the origin that stands.
struct Projection {
    Intrinsics intrinsics;
    double position = 0;
};

std::optional<double> positive(const Fields& fields, Names names) {
    const auto value = fields.number(names);
    if (value && *value <= 0) {
        fields.fail(std::string(*names.begin()) + " must be positive, not " +
                    format_number(*value));
    }
    return value;
}

Size to_size(const Fields& fields, double width, double height) {
    for (const double side : {width, height}) {
        if (side < 1 || side > std::numeric_limits<int>::max() || side != std::floor(side)) {
            fields.fail(format_number(width) + "x" + format_number(height) +
                        " is not a picture size");
        }
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

std::optional<Size> read_size_pair(const Fields& fields, Names names) {
    const auto pair = fields.list(names, 2);
    return pair ? std::optional(to_size(fields, pair->front(), pair->back())) : std::nullopt;
}

std::optional<Size> read_size(const Fields& fields) {
    const auto width = fields.number({"image_width", "width"});
    const auto height = fields.number({"image_height", "height"});
    return width && height ? to_size(fields, *width, *height)
                           : read_size_pair(fields, {"image_size", "imagesize"});
}

// The first three columns of a camera or projection matrix.
Intrinsics from_matrix(const Fields& fields, const std::vector<double>& m, std::size_t columns) {
    const auto at = [&](std::size_t row, std::size_t column) { return m[row * columns + column]; };
    if (at(0, 0) == 0 && at(1, 1) == 0) {
        fields.fail("the camera matrix is zero: the camera has not been calibrated");
    }
    // MATLAB and Open3D store K by columns.
    const bool transposed = columns == 3 && at(0, 2) == 0 && at(1, 2) == 0;
    const auto k = [&](std::size_t i, std::size_t j) { return transposed ? at(j, i) : at(i, j); };
    if (k(1, 0) != 0 || k(2, 0) != 0 || k(2, 1) != 0 || k(2, 2) != 1) {
        fields.fail("a camera matrix must have the form [fx 0 cx; 0 fy cy; 0 0 1]");
    }
    if (std::abs(k(0, 1)) > kNegligibleSkew * std::abs(k(0, 0))) {
        fields.fail("the camera matrix has skew, which is not supported; rectify the pictures");
    }
    return {k(0, 0), k(1, 1), k(0, 2), k(1, 2)};
}

std::optional<Projection> read_projection(const Fields& fields, Names names) {
    const auto p = fields.list(names, 12);
    if (!p) {
        return std::nullopt;
    }
    const Intrinsics intrinsics = from_matrix(fields, *p, 4);
    return Projection{intrinsics, -(*p)[3] / intrinsics.fx};
}

LensModel read_lens_model(const Fields& fields) {
    const std::string model = fields.word({"distortion_model"}).value_or("");
    if (model == "equidistant" || model == "fisheye" ||
        fields.number({"fisheye_model"}).value_or(0) != 0) {
        return LensModel::Fisheye;
    }
    if (!model.empty() && model != "plumb_bob" && model != "rational_polynomial" &&
        model != "radtan" && model != "none") {
        fields.fail("the distortion model " + excerpt(model) +
                    " is not one of plumb_bob, rational_polynomial and equidistant");
    }
    return LensModel::RadialTangential;
}

Distortion to_distortion(const Fields& fields, std::vector<double> d) {
    constexpr std::array<std::size_t, 6> kCounts = {0, 4, 5, 8, 12, 14};
    if (std::find(kCounts.begin(), kCounts.end(), d.size()) == kCounts.end()) {
        fields.fail("there are " + std::to_string(d.size()) +
                    " distortion coefficients, where 4, 5, 8, 12 or 14 are needed");
    }
    d.resize(kCounts.back());
    if (d[12] != 0 || d[13] != 0) {
        fields.fail("the tilted-sensor distortion model is not supported; rectify the pictures");
    }
    if (read_lens_model(fields) == LensModel::Fisheye) {
        return {d[0], d[1], 0, 0, d[2], d[3], 0, 0, 0, 0, 0, 0, LensModel::Fisheye};
    }
    return {d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7], d[8], d[9], d[10], d[11]};
}

std::optional<Camera> read_camera(const Fields& fields, Names matrix, Names coefficients,
                                  std::optional<Size> size) {
    const auto k = fields.list(matrix, 9);
    if (!k) {
        return std::nullopt;
    }
    Camera camera = {from_matrix(fields, *k, 3), size};
    camera.intrinsics.distortion =
        to_distortion(fields, fields.list(coefficients).value_or(std::vector<double>()));
    return camera;
}

void set_pair(Calibration& calibration, const std::optional<Projection>& left,
              const std::optional<Projection>& right, std::optional<Size> size) {
    if (left) {
        calibration.rectified = Camera{left->intrinsics, size};
    }
    // Cameras that stand one above the other have no baseline along the rows.
    if (left && right && right->position != left->position) {
        calibration.baseline = std::abs(right->position - left->position);
        calibration.disparity_offset = right->intrinsics.cx - left->intrinsics.cx;
    }
}

// OpenCV measures in the unit of the calibration board's squares, and does not record which it was.
void guess_unit(Calibration& calibration) {
    const double length = calibration.baseline.value_or(0);
    const char* unit = "metres";
    if (length > kMostCentimetres) {
        unit = "millimetres";
        calibration.baseline = length * kMillimetre;
    } else if (length > kMostMetres) {
        unit = "centimetres";
        calibration.baseline = length * kCentimetre;
    }
    calibration.unit_note = "the baseline " + format_number(static_cast<float>(length)) +
                            " has no stated unit and is taken as " + unit +
                            "; give --baseline in metres if that is wrong";
}

// Cameras 02 and 03 are the colour pair, and 00 and 01 the grey one.
Calibration read_kitti_raw(const Fields& fields) {
    const bool color = fields.has({"p_rect_02"});
    const std::string left = color ? "_02" : "_00";
    Calibration calibration;
    calibration.raw =
        read_camera(fields, {"k" + left}, {"d" + left}, read_size_pair(fields, {"s" + left}));
    set_pair(calibration, read_projection(fields, {"p_rect" + left}),
             read_projection(fields, {color ? "p_rect_03" : "p_rect_01"}),
             read_size_pair(fields, {"s_rect" + left}));
    return calibration;
}

Calibration read_kitti(const Fields& fields) {
    const bool color = fields.has({"p2"});
    Calibration calibration;
    set_pair(calibration, read_projection(fields, {color ? "p2" : "p0"}),
             read_projection(fields, {color ? "p3" : "p1"}), read_size(fields));
    return calibration;
}

Calibration read_middlebury(const Fields& fields) {
    Calibration calibration;
    calibration.rectified = read_camera(fields, {"cam0"}, {}, read_size(fields));
    const auto right = read_camera(fields, {"cam1"}, {}, std::nullopt);
    if (right && calibration.rectified) {
        calibration.disparity_offset = right->intrinsics.cx - calibration.rectified->intrinsics.cx;
    }
    calibration.disparity_offset = fields.number({"doffs"}).value_or(calibration.disparity_offset);
    if (const auto millimetres = positive(fields, {"baseline"})) {
        calibration.baseline = *millimetres * kMillimetre;
    }
    return calibration;
}

Calibration read_flat(const Fields& fields) {
    const auto needed = [&](Names names) {
        const auto value = fields.number(names);
        if (!value) {
            fields.fail(std::string(*names.begin()) + " is missing; fx, fy, cx and cy are needed");
        }
        return *value;
    };
    Intrinsics intrinsics = {needed({"fx"}), needed({"fy"}), needed({"cx", "u0", "ppx"}),
                             needed({"cy", "v0", "ppy"})};
    auto coefficients = fields.list(kDistortionNames);
    if (!coefficients) {
        const bool fisheye = read_lens_model(fields) == LensModel::Fisheye;
        const Names standard = {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"};
        const Names by_angle = {"k1", "k2", "k3", "k4"};
        coefficients.emplace();
        for (const std::string_view name : fisheye ? by_angle : standard) {
            coefficients->push_back(fields.number({name}).value_or(0));
        }
    }
    intrinsics.distortion = to_distortion(fields, *coefficients);
    Calibration calibration;
    calibration.raw = Camera{intrinsics, read_size(fields)};
    return calibration;
}

// ROS camera_info and OpenCV's FileStorage, which share most of their names.
CalibrationFile read_matrices(const Fields& fields) {
    const std::optional<Size> size = read_size(fields);
    CalibrationFile file;
    Calibration& calibration = file.calibration;
    calibration.raw = read_camera(fields,
                                  {"camera_matrix", "cameramatrix", "intrinsic_matrix", "k", "mtx",
                                   "m1", "k1", "cameramatrix1"},
                                  kDistortionNames, size);
    if (const auto own = read_projection(fields, {"projection_matrix", "p"})) {
        set_pair(calibration, Projection{own->intrinsics}, own, size);
        file.is_right_camera = own->position != 0;
        return file;
    }
    if (fields.has({"p1"}) && (fields.has({"p2"}) || !fields.has({"q"}))) {
        set_pair(calibration, read_projection(fields, {"p1"}), read_projection(fields, {"p2"}),
                 size);
    } else if (const auto q = fields.list({"q"}, 16)) {
        std::array<double, 16> matrix{};
        std::copy(q->begin(), q->end(), matrix.begin());
        const StereoCamera stereo = stereo_from_reprojection(matrix);
        calibration.rectified = Camera{stereo.left, size};
        calibration.baseline = stereo.baseline;
        calibration.disparity_offset = stereo.disparity_offset;
    }
    if (calibration.baseline) {
        guess_unit(calibration);
    }
    return file;
}

CalibrationFile read_any(const Fields& fields) {
    if (fields.has({"cam0"})) {
        return {read_middlebury(fields)};
    }
    CalibrationFile file;
    if (fields.has({"fx", "fy"})) {
        file = {read_flat(fields)};
    } else if (fields.has({"p_rect_02", "p_rect_00"})) {
        file = {read_kitti_raw(fields)};
    } else if (fields.has({"p0", "p3", "r0_rect"})) {
        file = {read_kitti(fields)};
    } else {
        file = read_matrices(fields);
    }
    Calibration& calibration = file.calibration;
    if (const auto metres = positive(fields, {"baseline"})) {
        calibration.baseline = metres;
        calibration.unit_note.clear();
    }
    calibration.disparity_offset =
        fields.number({"disparity_offset", "doffs"}).value_or(calibration.disparity_offset);
    return file;
}

} // namespace

CalibrationFile interpret_calibration(const Fields& fields) {
    try {
        CalibrationFile file = read_any(fields);
        Calibration& calibration = file.calibration;
        calibration.depth_scale = positive(fields, {"depth_scale"});
        calibration.disparity_scale = positive(fields, {"disparity_scale"});
        for (const auto& camera : {calibration.raw, calibration.rectified}) {
            if (camera) {
                validate(camera->intrinsics);
            }
        }
        const double baseline = calibration.baseline.value_or(1);
        if (!std::isnormal(baseline) || !std::isfinite(calibration.disparity_offset)) {
            fields.fail("the baseline or the disparity offset is out of range");
        }
        return file;
    } catch (const InvalidArgument& error) {
        fields.fail(error.what());
    }
}

} // namespace ocellus::io::detail
