// What stereo calibrations say beyond read_calibration: the right camera, and how the two stand.
#pragma once

#include "io/calibration/fields.hpp"

#include <ocellus/io/calibration.hpp>

namespace ocellus::io::detail {

using Numbers = std::vector<double>;

/// One file, or two that belong together.
class RigFiles {
public:
    RigFiles(const std::vector<std::filesystem::path>& files, const CalibrationOptions& options);

    /// As read_calibration gives it: the left camera, and the rectified pair if there is one.
    const Calibration& calibration() const { return calibration_; }

    /// The raw right camera.
    std::optional<Intrinsics> right_camera() const;

    /// Left and right, row by row, where the files rectify the pair themselves.
    std::optional<std::array<Numbers, 2>> rectifying_rotations() const;

    /// right point = rotation * left point + translation, in metres.
    struct Motion {
        std::array<double, 9> rotation;
        std::array<double, 3> translation;
        std::string unit_note;
    };
    std::optional<Motion> motion() const;

    /// Whether the second projection matrix puts its camera to the left of the first.
    bool is_swapped() const;

    [[noreturn]] void fail(const std::string& cause) const;

private:
    /// From the first file that has one of the names. `count` 0 allows any.
    std::optional<Numbers> list(Fields::Names names, std::size_t count) const;
    bool has_file_for_each_camera() const;
    bool has_fisheyes() const;
    Intrinsics kalibr_right() const;
    Intrinsics orb_slam_right() const;
    Intrinsics camera_of(const Numbers& matrix, const Numbers& coefficients) const;
    Motion in_guessed_unit(Motion motion) const;
    Calibration interpret(const std::string& text) const;

    std::vector<std::filesystem::path> files_; ///< The left camera's first.
    std::vector<Fields> fields_;
    CalibrationOptions options_;
    Calibration calibration_;
};

} // namespace ocellus::io::detail
