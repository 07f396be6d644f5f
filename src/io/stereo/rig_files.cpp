#include "io/stereo/rig_files.hpp"

#include "geometry/eigen.hpp"
#include "io/calibration/formats.hpp"
#include "io/text.hpp"

#include <ocellus/error.hpp>

namespace ocellus::io::detail {
namespace {

using ocellus::detail::Matrix3;
using ocellus::detail::Vector3;
using Motion = RigFiles::Motion;
using Transform = Eigen::Isometry3d;

std::string line_of(const std::string& name, const Numbers& numbers) {
    return name + ": [" + format_numbers(numbers) + "]\n";
}

/// A ROS projection matrix holds the baseline only for the right camera.
bool is_ros_right(const Fields& fields) {
    const auto projection = fields.list({"projection_matrix", "p"}, 12);
    return projection && projection->at(3) != 0;
}

/// From a 3x4 or 4x4 matrix, row by row.
Transform to_transform(const Numbers& rows) {
    Transform transform = Transform::Identity();
    transform.affine() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(rows.data());
    return transform;
}

Motion to_motion(const Transform& transform) {
    Motion motion{};
    Eigen::Map<Matrix3>(motion.rotation.data()) = transform.linear();
    Eigen::Map<Vector3>(motion.translation.data()) = transform.translation();
    return motion;
}

/// From a matrix, or from Rodrigues's vector.
Matrix3 to_rotation(const Numbers& numbers) {
    if (numbers.size() == 9) {
        return Matrix3(numbers.data());
    }
    const Vector3 turn(numbers.data());
    return Eigen::AngleAxisd(turn.norm(), turn.normalized()).matrix();
}

} // namespace

RigFiles::RigFiles(const std::vector<std::filesystem::path>& files,
                   const CalibrationOptions& options)
    : files_(files), options_(options), calibration_(read_calibration(files, options)) {
    for (const std::filesystem::path& file : files) {
        fields_.push_back(read_fields(file));
    }
    if (files.size() == 2 && is_ros_right(fields_.front())) {
        std::swap(files_.front(), files_.back());
        std::swap(fields_.front(), fields_.back());
    }
}

std::optional<Numbers> RigFiles::list(Fields::Names names, std::size_t count) const {
    for (const Fields& fields : fields_) {
        if (auto numbers = count == 0 ? fields.list(names) : fields.list(names, count)) {
            return numbers;
        }
    }
    return std::nullopt;
}

/// As ROS and EuRoC have it.
bool RigFiles::has_file_for_each_camera() const {
    return fields_.size() == 2 && (is_ros_right(fields_.back()) || fields_.back().has({"t_bs"}));
}

/// The readers of single cameras hold all the checks and customs, so they read our numbers too.
Calibration RigFiles::interpret(const std::string& text) const {
    return interpret_calibration({files_.back(), text}).calibration;
}

/// Both lenses of a rig are of one model.
Intrinsics RigFiles::camera_of(const Numbers& matrix, const Numbers& coefficients) const {
    return interpret(line_of("K", matrix) + line_of("D", coefficients) + "distortion_model: " +
                     (has_fisheyes() ? "equidistant\n" : "rational_polynomial\n"))
        .raw->intrinsics;
}

bool RigFiles::has_fisheyes() const {
    return calibration_.raw->intrinsics.distortion.model == LensModel::Fisheye;
}

Intrinsics RigFiles::kalibr_right() const {
    const auto model = [&](std::string_view name) { return fields_.front().word({name}); };
    if (model("cam0.distortion_model") != model("cam1.distortion_model") ||
        model("cam0.camera_model") != model("cam1.camera_model")) {
        fail("cam0 and cam1 have different lens models");
    }
    const Numbers k = list({"cam1.intrinsics"}, 4).value();
    return camera_of({k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1},
                     list({"cam1.distortion_coeffs"}, 0).value_or(Numbers(4)));
}

Intrinsics RigFiles::orb_slam_right() const {
    const auto number = [&](const std::string& name) {
        return list({"camera2." + name}, 1).value_or(Numbers(1)).front();
    };
    return camera_of(
        {number("fx"), 0, number("cx"), 0, number("fy"), number("cy"), 0, 0, 1},
        has_fisheyes()
            ? Numbers{number("k1"), number("k2"), number("k3"), number("k4")}
            : Numbers{number("k1"), number("k2"), number("p1"), number("p2"), number("k3")});
}

std::optional<Intrinsics> RigFiles::right_camera() const {
    if (has_file_for_each_camera()) {
        const auto raw = read_calibration(files_.back(), options_).raw;
        return raw ? std::optional(raw->intrinsics) : std::nullopt;
    }
    if (list({"cam1.t_cn_cnm1"}, 0)) {
        return kalibr_right();
    }
    if (list({"stereo.t_c1_c2"}, 0)) {
        return orb_slam_right();
    }
    const std::string kitti = list({"p_rect_02"}, 0) ? "_03" : "_01";
    const Fields::Names matrix = {"m2", "cameramatrix2", "camera_matrix_2", "right.k", "k2"};
    auto k = list({"k" + kitti}, 9);
    if (!k && list(matrix, 0).value_or(Numbers(1)).size() > 1) { // a lone k2 is a coefficient
        k = list(matrix, 9);
    }
    const auto d = list({"d" + kitti, "d2", "distcoeffs2", "dist_coeffs_2", "right.d"}, 0);
    if (k && !d && is_distorted(calibration_.raw->intrinsics)) {
        fail("the right camera has no distortion coefficients, such as D2");
    }
    return k ? std::optional(camera_of(*k, d.value_or(Numbers(4)))) : std::nullopt;
}

std::optional<std::array<Numbers, 2>> RigFiles::rectifying_rotations() const {
    std::optional<Numbers> left;
    std::optional<Numbers> right;
    if (has_file_for_each_camera()) {
        left = fields_.front().list({"rectification_matrix", "r"}, 9);
        right = fields_.back().list({"rectification_matrix", "r"}, 9);
    } else {
        const bool is_color = list({"p_rect_02"}, 0).has_value();
        left = list({is_color ? "r_rect_02" : "r_rect_00", "r1", "left.r"}, 9);
        right = list({is_color ? "r_rect_03" : "r_rect_01", "r2", "right.r"}, 9);
    }
    return left && right ? std::optional(std::array{*left, *right}) : std::nullopt;
}

Motion RigFiles::in_guessed_unit(Motion motion) const {
    Eigen::Map<Vector3> translation(motion.translation.data());
    const Calibration guess =
        interpret(line_of("P1", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}) +
                  line_of("P2", {1, 0, 0, -translation.norm(), 0, 1, 0, 0, 0, 0, 1, 0}));
    translation = translation.normalized() * guess.baseline.value_or(0);
    motion.unit_note = calibration_.source + ": " + guess.unit_note;
    return motion;
}

std::optional<Motion> RigFiles::motion() const {
    if (const auto rows = list({"cam1.t_cn_cnm1"}, 16)) { // Kalibr
        return to_motion(to_transform(*rows));
    }
    if (const auto rows = list({"stereo.t_c1_c2"}, 0)) { // ORB-SLAM 3: from right to left
        if (rows->size() != 12 && rows->size() != 16) {
            fail("Stereo.T_c1_c2 must be a 3x4 or 4x4 matrix");
        }
        return to_motion(to_transform(*rows).inverse());
    }
    if (has_file_for_each_camera()) { // EuRoC: from each camera to the body
        const auto left = fields_.front().list({"t_bs"}, 16);
        const auto right = fields_.back().list({"t_bs"}, 16);
        return left && right
                   ? std::optional(to_motion(to_transform(*right).inverse() * to_transform(*left)))
                   : std::nullopt;
    }
    const auto rotation = list({"r", "rotation"}, 0);
    const auto translation = list({"t", "translation"}, 3);
    if (!rotation || !translation) {
        return std::nullopt;
    }
    if (rotation->size() != 9 && rotation->size() != 3) {
        fail("R has " + std::to_string(rotation->size()) + " numbers, where 9 or 3 are needed");
    }
    Transform transform = Transform::Identity();
    transform.linear() = to_rotation(*rotation);
    transform.translation() = Vector3(translation->data());
    return in_guessed_unit(to_motion(transform));
}

bool RigFiles::is_swapped() const {
    if (has_file_for_each_camera()) {
        return fields_.back().list({"projection_matrix", "p"}, 12).value_or(Numbers(12))[3] > 0;
    }
    return list({"r2"}, 0) && list({"p2"}, 12).value_or(Numbers(12))[3] > 0;
}

void RigFiles::fail(const std::string& cause) const {
    throw FileError(calibration_.source + ": " + cause);
}

} // namespace ocellus::io::detail
