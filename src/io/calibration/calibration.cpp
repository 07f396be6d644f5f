#include <ocellus/io/calibration.hpp>

#include <cmath>
#include <utility>

#include "io/calibration/cameras.hpp"
#include "io/calibration/units.hpp"
#include "io/text.hpp"
#include <ocellus/error.hpp>

namespace ocellus::io {
namespace {

using detail::CalibrationFile;
using detail::size_text;

// How far from the picture's centre, as a share of its side, a principal point is believed when no
// size is stated. Half or twice the size puts it 0.25 away or more. Sky is often cropped off.
constexpr double kMostOffCenterX = 0.2;
constexpr double kMostOffCenterY = 0.4;

bool suits(const Calibration::Camera& camera, Size picture) {
    if (camera.size) {
        return *camera.size == picture;
    }
    const auto is_central = [](double center, int side, double most) {
        return std::abs(center - (side - 1) / 2.0) <= most * side + 1;
    };
    return is_central(camera.intrinsics.cx, picture.width, kMostOffCenterX) &&
           is_central(camera.intrinsics.cy, picture.height, kMostOffCenterY);
}

Intrinsics checked(const std::string& source, const Calibration::Camera& camera, Size picture) {
    if (suits(camera, picture)) {
        return camera.intrinsics;
    }
    if (camera.size) {
        throw FileError(source + ": the calibration is for another picture size: " +
                        size_text(*camera.size) + ", not " + size_text(picture));
    }
    throw FileError(
        source + ": the calibration seems to be for another picture size: its principal point (" +
        detail::format_number(std::round(camera.intrinsics.cx)) + ", " +
        detail::format_number(std::round(camera.intrinsics.cy)) + ") is far from the centre of " +
        size_text(picture) + "; if it is right, add the width and height to the file");
}

// Every parameter moves the pixel of a ray that is off both axes.
bool see_alike(const Intrinsics& a, const Intrinsics& b) {
    return a.cx == b.cx && a.cy == b.cy && project(a, 3, 2, 7) == project(b, 3, 2, 7);
}

const Calibration::Camera& alternative_for(const Calibration& calibration, Size picture) {
    const Calibration::Camera* found = nullptr;
    for (const Calibration::Camera& camera : calibration.alternatives) {
        if (!suits(camera, picture)) {
            continue;
        }
        if (found != nullptr && !see_alike(found->intrinsics, camera.intrinsics)) {
            throw FileError(calibration.source + ": the cameras " + detail::excerpt(found->name) +
                            " and " + detail::excerpt(camera.name) + " both suit " +
                            size_text(picture) + "; choose with --camera-name");
        }
        found = &camera;
    }
    return found != nullptr ? *found : calibration.alternatives.front();
}

CalibrationFile read_one(const std::filesystem::path& file, const CalibrationOptions& options) {
    const detail::Fields fields = detail::read_fields(file);
    CalibrationFile read = detail::interpret_cameras(fields, options);
    Calibration& calibration = read.calibration;
    calibration.depth_scale =
        options.depth_scale ? options.depth_scale : detail::read_depth_scale(fields);
    calibration.source = file.u8string();
    if (!calibration.unit_note.empty()) {
        calibration.unit_note.insert(0, calibration.source + ": ");
    }
    return read;
}

template <class T> void fill_gap(std::optional<T>& value, const std::optional<T>& other) {
    if (!value) {
        value = other;
    }
}

// The left file's word counts, and the other fills in what that leaves open.
Calibration combine(CalibrationFile first, CalibrationFile second) {
    const std::string source = first.calibration.source + " and " + second.calibration.source;
    if (first.is_right_camera && second.is_right_camera) {
        throw FileError(source + ": both describe a right camera");
    }
    if (first.is_right_camera) {
        std::swap(first, second);
    }
    Calibration left = std::move(first.calibration);
    const Calibration& other = second.calibration;
    left.source = source;
    if (!left.baseline && other.baseline) {
        left.baseline = other.baseline;
        left.unit_note = other.unit_note;
        left.disparity_offset += other.disparity_offset;
    }
    if (second.is_right_camera && left.rectified && other.rectified) {
        const Intrinsics& a = left.rectified->intrinsics;
        const Intrinsics& b = other.rectified->intrinsics;
        constexpr double kMostPixelsApart = 0.01;
        if (std::abs(a.fx - b.fx) > kMostPixelsApart || std::abs(a.cy - b.cy) > kMostPixelsApart) {
            throw FileError(source +
                            ": not one rectified pair: the projection matrices differ in fx or cy");
        }
        left.disparity_offset = b.cx - a.cx;
    }
    if (!second.is_right_camera) {
        fill_gap(left.raw, other.raw);
    }
    fill_gap(left.rectified, other.rectified);
    fill_gap(left.depth_scale, other.depth_scale);
    fill_gap(left.disparity_scale, other.disparity_scale);
    return left;
}

[[noreturn]] void fail_without_camera(const std::string& source) {
    throw FileError(source +
                    ": no camera intrinsics: expected fx, fy, cx and cy, a 3x3 matrix, or a "
                    "calibration of ROS, OpenCV, Kalibr, COLMAP, ORB-SLAM, RealSense, KITTI or "
                    "Middlebury");
}

void keep_rectified(Calibration& calibration) {
    if (!calibration.rectified && calibration.raw) {
        calibration.rectified = calibration.raw;
        calibration.rectified->intrinsics.distortion = {};
    }
    calibration.raw.reset();
    for (Calibration::Camera& camera : calibration.alternatives) {
        camera.intrinsics.distortion = {};
    }
    calibration.description += ", rectified";
}

void require_positive(const char* name, std::optional<double> value) {
    if (value && !(std::isfinite(*value) && *value > 0)) {
        throw InvalidArgument(std::string("read_calibration: ") + name + " must be positive, not " +
                              detail::format_number(*value));
    }
}

} // namespace

Intrinsics Calibration::intrinsics(Size picture) const {
    if (!alternatives.empty()) {
        return checked(source, alternative_for(*this, picture), picture);
    }
    if (rectified && (!raw || (!suits(*raw, picture) && rectified->size == picture))) {
        return checked(source, *rectified, picture);
    }
    if (!raw) {
        fail_without_camera(source);
    }
    return checked(source, *raw, picture);
}

StereoCamera Calibration::stereo(Size picture) const {
    std::optional<Camera> camera = rectified ? rectified : raw;
    if (!alternatives.empty()) {
        camera = alternative_for(*this, picture);
    }
    if (!camera) {
        fail_without_camera(source);
    }
    if (is_distorted(camera->intrinsics)) {
        throw FileError(source + ": disparity needs the rectified camera (P1 and P2, or Q), but "
                                 "only a distorting lens is described");
    }
    if (!baseline) {
        throw FileError(source + ": disparity needs the stereo baseline; give the right camera's "
                                 "file too, or --baseline in metres");
    }
    return {checked(source, *camera, picture), *baseline, disparity_offset};
}

Calibration read_calibration(const std::vector<std::filesystem::path>& files,
                             const CalibrationOptions& options) {
    if (files.empty() || files.size() > 2) {
        throw InvalidArgument("read_calibration: takes one file or two, not " +
                              std::to_string(files.size()));
    }
    require_positive("baseline", options.baseline);
    require_positive("depth_scale", options.depth_scale);
    CalibrationFile first = read_one(files.front(), options);
    Calibration calibration = files.size() == 1
                                  ? std::move(first.calibration)
                                  : combine(std::move(first), read_one(files.back(), options));
    if (!calibration.raw && !calibration.rectified) {
        fail_without_camera(calibration.source);
    }
    if (options.rectified) {
        keep_rectified(calibration);
    }
    if (options.baseline) {
        calibration.baseline = options.baseline;
        calibration.unit_note.clear();
    }
    return calibration;
}

Calibration read_calibration(const std::filesystem::path& file, const CalibrationOptions& options) {
    return read_calibration(std::vector{file}, options);
}

} // namespace ocellus::io
