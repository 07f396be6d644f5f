#include "cli/camera_option.hpp"

namespace ocellus::cli {

Option& CameraOption::declare(Options& options) {
    Option& camera = files_.declare(options, "--camera", FileKind::Calibration,
                                    "Calibration; give it twice for a left and a right file");
    camera.max_uses = 2;
    return camera;
}

void CameraOption::declare_baseline(Options& options) {
    options.add("--baseline", options_.baseline, "Stereo baseline; overrides the calibration's")
        .shown_as("METRES")
        .positive();
}

io::Calibration CameraOption::calibration_for(const Job& job) const {
    const std::vector<std::filesystem::path> files =
        files_.files_for(job.input(), job.frame_number());
    const std::lock_guard lock(mutex_);
    if (files.empty() || files != last_files_) {
        last_ = io::read_calibration(files, options_);
        last_files_ = files;
        if (!last_.unit_note.empty()) {
            note(last_.unit_note);
        }
    }
    return last_;
}

} // namespace ocellus::cli
