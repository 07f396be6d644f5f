#include "cli/camera_option.hpp"

namespace ocellus::cli {
namespace {

std::string describe_lens(const io::Calibration& calibration) {
    if (!calibration.raw || !calibration.alternatives.empty()) {
        return "";
    }
    const Intrinsics& camera = calibration.raw->intrinsics;
    if (!is_distorted(camera) && !calibration.rectified) {
        return ", no distortion";
    }
    const char* distorted = camera.distortion.model == LensModel::Fisheye
                                ? ", fisheye lens"
                                : ", radial-tangential lens";
    return std::string(is_distorted(camera) ? distorted : "") +
           (calibration.rectified ? ", K for raw pictures (--rectified takes P)" : "");
}

} // namespace

Option& CameraOption::declare(Options& options) {
    Option& camera = files_.declare(options, "--camera", FileKind::Calibration,
                                    "Calibration; give it twice for a left and a right file");
    camera.max_uses = 2;
    options
        .add("--camera-name", options_.camera_name,
             "Which camera of a file with several, such as cam1 or depth")
        .shown_as("NAME")
        .needs("--camera");
    options
        .choice("--lens", options_.lens,
                {{"radtan", LensModel::RadialTangential}, {"fisheye", LensModel::Fisheye}},
                "The model of the distortion coefficients; overrides the calibration's")
        .needs("--camera");
    options
        .add("--rectified", options_.rectified,
             "The inputs are rectified already: take P, or K without its distortion")
        .needs("--camera");
    return camera;
}

void CameraOption::declare_baseline(Options& options) {
    options.add("--baseline", options_.baseline, "Stereo baseline; overrides the calibration's")
        .shown_as("METRES")
        .positive();
}

io::Calibration CameraOption::calibration_for(const Job& job) const {
    // Any scale keeps the files' own from being judged, which does not matter here.
    io::Calibration calibration = calibration_for(job, 1);
    calibration.depth_scale.reset();
    return calibration;
}

io::Calibration CameraOption::calibration_for(const Job& job, std::optional<double> scale) const {
    const std::vector<std::filesystem::path> files =
        files_.files_for(job.input(), job.frame_number());
    const std::lock_guard lock(mutex_);
    if (files.empty() || files != last_files_ || scale != last_scale_) {
        io::CalibrationOptions options = options_;
        options.depth_scale = scale;
        last_ = io::read_calibration(files, options);
        last_files_ = files;
        last_scale_ = scale;
        note_reading("camera as " + last_.description + describe_lens(last_));
        if (!last_.unit_note.empty()) {
            note(last_.unit_note);
        }
    }
    return last_;
}

} // namespace ocellus::cli
