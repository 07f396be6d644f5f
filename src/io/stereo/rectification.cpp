#include <ocellus/io/rectification.hpp>

#include "io/stereo/rig_files.hpp"

#include <ocellus/error.hpp>

#include <cmath>

namespace ocellus::io {
namespace {

using detail::RigFiles;

bool leaves_alone(const Rectification::Side& side, const Intrinsics& rectified, double offset) {
    return !is_distorted(side.raw) && side.rotation == Rectification::Side().rotation &&
           side.raw.fx == rectified.fx && side.raw.fy == rectified.fy &&
           side.raw.cx == rectified.cx + offset && side.raw.cy == rectified.cy;
}

/// Nullopt if it would change nothing.
std::optional<Rectification> as_stated(const RigFiles& rig, Rectification::Side left,
                                       Rectification::Side right,
                                       const std::array<detail::Numbers, 2>& rotations,
                                       Size picture) {
    if (rig.is_swapped()) {
        rig.fail("the cameras are swapped: the second stands to the left of the first");
    }
    std::copy(rotations[0].begin(), rotations[0].end(), left.rotation.begin());
    std::copy(rotations[1].begin(), rotations[1].end(), right.rotation.begin());
    // The raw camera has vouched for the size; a rectified one may look far off its centre.
    Calibration calibration = rig.calibration();
    const Size size = calibration.rectified->size.value_or(picture);
    calibration.rectified->size = size;
    const StereoCamera camera = calibration.stereo(size);
    if (size == picture && leaves_alone(left, camera.left, 0) &&
        leaves_alone(right, camera.left, camera.disparity_offset)) {
        return std::nullopt;
    }
    return Rectification{left, right, camera, size};
}

Rectification as_worked_out(const RigFiles& rig, const StereoRig& cameras, Size picture) {
    try {
        Rectification rectification = rectification_of(cameras, picture);
        double& baseline = rectification.camera.baseline;
        baseline = rig.calibration().baseline.value_or(baseline);
        return rectification;
    } catch (const InvalidArgument& error) {
        rig.fail(error.what());
    }
}

/// KITTI's files describe raw pictures, and rectified ones of another size.
bool is_rectified_size(const Calibration& calibration, Size picture) {
    return calibration.rectified && calibration.rectified->size == picture &&
           calibration.raw->size.value_or(picture) != picture;
}

} // namespace

std::optional<Rectification> read_rectification(const std::vector<std::filesystem::path>& files,
                                                Size picture, const CalibrationOptions& options,
                                                std::string* unit_note) {
    const RigFiles rig(files, options);
    const Calibration& calibration = rig.calibration();
    std::string unwanted;
    std::string& note = unit_note != nullptr ? *unit_note : unwanted;
    note = calibration.unit_note;
    if (!calibration.raw || is_rectified_size(calibration, picture)) {
        return std::nullopt;
    }
    const std::optional<Intrinsics> right = rig.right_camera();
    if (!right) {
        return std::nullopt;
    }
    const Intrinsics left = calibration.intrinsics(picture);
    if (const auto rotations = rig.rectifying_rotations(); rotations && calibration.rectified) {
        return as_stated(rig, {left}, {*right}, *rotations, picture);
    }
    const auto motion = rig.motion();
    if (!motion) {
        rig.fail("both cameras are described, but not how they stand to each other; give the file "
                 "with R and T too");
    }
    if (!calibration.baseline) {
        note = motion->unit_note;
    }
    return as_worked_out(rig, {left, *right, motion->rotation, motion->translation}, picture);
}

} // namespace ocellus::io
