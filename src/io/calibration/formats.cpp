#include "io/calibration/formats.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "io/calibration/lens.hpp"
#include "io/calibration/units.hpp"
#include "io/text.hpp"
#include <ocellus/error.hpp>

namespace ocellus::io::detail {
namespace {

using Camera = Calibration::Camera;
using Names = Fields::Names;
using Lens = std::optional<LensModel>;

constexpr double kMillimetre = 1e-3;
constexpr double kCentimetre = 1e-2;
// Cameras stand between 1.5 cm and 1.5 m apart, and those over 25 cm are rarely measured in cm.
constexpr double kMostMetres = 1.5;
constexpr double kMostCentimetres = 25;
// Below this share of fx, skew moves no pixel of an ordinary picture by as much as half a pixel.
constexpr double kNegligibleSkew = 1e-3;

// A projection matrix: its camera, and how far to the right of the origin that stands.
struct Projection {
    Intrinsics intrinsics;
    double position = 0;
};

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
    if (width && height) {
        return to_size(fields, *width, *height);
    }
    const bool has_resolution = fields.numbers({"resolution"}).size() == 2;
    return read_size_pair(fields, {has_resolution ? "resolution" : "image_size"});
}

void refuse_skew(const Fields& fields, double skew, double fx) {
    if (std::abs(skew) > kNegligibleSkew * std::abs(fx)) {
        fields.fail("the camera matrix has skew, which is not supported; rectify the pictures");
    }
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
    refuse_skew(fields, k(0, 1), k(0, 0));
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

/// Without its distortion.
std::optional<Camera> read_camera(const Fields& fields, Names matrix, std::optional<Size> size) {
    const auto k = fields.list(matrix, 9);
    return k ? std::optional(Camera{from_matrix(fields, *k, 3), size}) : std::nullopt;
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
Calibration read_kitti_raw(const Fields& fields, Lens lens) {
    const bool color = fields.has({"p_rect_02"});
    const std::string left = color ? "_02" : "_00";
    Calibration calibration;
    calibration.raw = read_camera(fields, {"k" + left}, read_size_pair(fields, {"s" + left}));
    if (calibration.raw) {
        calibration.raw->intrinsics.distortion = read_distortion(fields, lens, {"d" + left});
    }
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
    calibration.rectified = read_camera(fields, {"cam0"}, read_size(fields));
    const auto right = read_camera(fields, {"cam1"}, std::nullopt);
    if (right && calibration.rectified) {
        calibration.disparity_offset = right->intrinsics.cx - calibration.rectified->intrinsics.cx;
    }
    calibration.disparity_offset = fields.number({"doffs"}).value_or(calibration.disparity_offset);
    if (const auto millimetres = fields.positive({"baseline"})) {
        calibration.baseline = *millimetres * kMillimetre;
    }
    return calibration;
}

Calibration with_lens(const Fields& fields, Intrinsics intrinsics, Lens lens) {
    intrinsics.distortion = read_distortion(fields, lens);
    Calibration calibration;
    calibration.raw = Camera{intrinsics, read_size(fields)};
    return calibration;
}

Calibration read_flat(const Fields& fields, Lens lens) {
    const auto needed = [&](Names names) {
        const auto value = fields.number(names);
        if (!value) {
            fields.fail(std::string(*names.begin()) + " is missing; fx, fy, cx and cy are needed");
        }
        return *value;
    };
    const Intrinsics intrinsics = {needed({"fx", "fu", "mu"}), needed({"fy", "fv", "mv"}),
                                   needed({"cx", "u0", "ppx", "cu", "pu"}),
                                   needed({"cy", "v0", "ppy", "cv", "pv"})};
    refuse_skew(fields, fields.number({"skew"}).value_or(0), intrinsics.fx);
    return with_lens(fields, intrinsics, lens);
}

// Kalibr's camchain and EuRoC's sensor.yaml.
Calibration read_kalibr(const Fields& fields, Lens lens) {
    const std::vector<double> k = fields.numbers({"intrinsics"});
    return with_lens(fields, {k.at(0), k.at(1), k.at(2), k.at(3)}, lens);
}

// ROS camera_info and OpenCV's FileStorage, which share most of their names.
CalibrationFile read_matrices(const Fields& fields, Lens lens) {
    const std::optional<Size> size = read_size(fields);
    CalibrationFile file;
    Calibration& calibration = file.calibration;
    calibration.raw = read_camera(fields,
                                  {"camera_matrix", "intrinsic_matrix", "k", "mtx", "m1", "k1",
                                   "cameramatrix1", "intrinsics", "cam_k"},
                                  size);
    if (calibration.raw) {
        calibration.raw->intrinsics.distortion = read_distortion(fields, lens);
    }
    if (const auto own = read_projection(fields, {"projection_matrix", "p"})) {
        set_pair(calibration, Projection{own->intrinsics}, own, size);
        file.is_right_camera = own->position != 0;
        return file;
    }
    const bool has_p1 = fields.has({"p1"}) && fields.numbers({"p1"}).size() != 1;
    if (has_p1 && (fields.has({"p2"}) || !fields.has({"q"}))) {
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

// ORB-SLAM 2 describes a rectified stereo camera as Camera, and may add the raw LEFT and RIGHT.
Calibration read_orb_slam(const Fields& fields, Lens lens) {
    const std::vector<std::string> parts{"camera", "left", "right"};
    const bool has_raw_pair = fields.has({"left.k"});
    Calibration calibration =
        read_flat(has_raw_pair ? fields.within("camera", parts) : fields, lens);
    // For an RGB-D camera these keys give the baseline of a stereo pair that it only imagines.
    if (calibration.raw && !fields.has({"depth_map_factor"})) {
        const auto product = fields.positive({"bf", "focal_x_baseline"});
        calibration.baseline =
            product ? *product / calibration.raw->intrinsics.fx : fields.positive({"stereo.b"});
    }
    if (has_raw_pair) {
        calibration.rectified = calibration.raw;
        calibration.raw = read_matrices(fields.within("left", parts), lens).calibration.raw;
    }
    return calibration;
}

CalibrationFile named(const char* format, CalibrationFile file) {
    file.calibration.description = format;
    return file;
}

CalibrationFile read_format(const Fields& fields, Lens lens) {
    if (fields.has({"fx", "fy", "fu", "mv"})) {
        if (fields.has({"bf", "focal_x_baseline", "stereo.b", "depth_map_factor", "camera.type"})) {
            return named("ORB-SLAM", {read_orb_slam(fields, lens)});
        }
        return named(fields.has({"ppx"}) ? "RealSense" : "fx fy cx cy", {read_flat(fields, lens)});
    }
    if (fields.numbers({"intrinsics"}).size() == 4) {
        return named(fields.has({"t_bs"}) ? "EuRoC" : "Kalibr", {read_kalibr(fields, lens)});
    }
    if (fields.has({"p_rect_02", "p_rect_00"})) {
        return named("KITTI", {read_kitti_raw(fields, lens)});
    }
    if (fields.has({"p0", "p3", "r0_rect"})) {
        return named("KITTI", {read_kitti(fields)});
    }
    return named("ROS or OpenCV", read_matrices(fields, lens));
}

CalibrationFile read_any(const Fields& fields, Lens lens) {
    check_lens_model(fields, lens);
    if (fields.has({"cam0"})) {
        return named("Middlebury", {read_middlebury(fields)});
    }
    CalibrationFile file = read_format(fields, lens);
    Calibration& calibration = file.calibration;
    if (const auto metres = read_baseline(fields)) {
        calibration.baseline = metres;
        calibration.unit_note = *metres > kMostMetres
                                    ? "the baseline is taken as " + format_number(*metres) +
                                          " metres; give --baseline if that is wrong"
                                    : "";
    }
    calibration.disparity_offset =
        fields.number({"disparity_offset", "doffs"}).value_or(calibration.disparity_offset);
    return file;
}

// Renderers such as ICL-NUIM's have y up, and say so by fy. Their pictures are upright like others.
void turn_y_down(Calibration& calibration) {
    bool turned = false;
    for (std::optional<Camera>* camera : {&calibration.raw, &calibration.rectified}) {
        if (*camera && (*camera)->intrinsics.fy < 0) {
            Intrinsics& intrinsics = (*camera)->intrinsics;
            Distortion& lens = intrinsics.distortion;
            for (double* odd_in_y : {&intrinsics.fy, &lens.p1, &lens.s3, &lens.s4}) {
                *odd_in_y = -*odd_in_y;
            }
            turned = true;
        }
    }
    calibration.description += turned ? ", its negative fy turned so that y is down" : "";
}

} // namespace

CalibrationFile interpret_calibration(const Fields& fields, const CalibrationOptions& options) {
    try {
        CalibrationFile file = read_any(fields, options.lens);
        Calibration& calibration = file.calibration;
        if (!fields.layout().empty()) {
            calibration.description = fields.layout();
        }
        turn_y_down(calibration);
        calibration.disparity_scale = fields.positive({"disparity_scale"});
        for (const auto& camera : {calibration.raw, calibration.rectified}) {
            if (camera) {
                validate(camera->intrinsics);
            }
        }
        const double baseline = calibration.baseline.value_or(1);
        if (!std::isnormal(baseline) || baseline < 0 ||
            !std::isfinite(calibration.disparity_offset)) {
            fields.fail("the baseline or the disparity offset is out of range");
        }
        return file;
    } catch (const InvalidArgument& error) {
        fields.fail(error.what());
    }
}

} // namespace ocellus::io::detail
