#pragma once

#include <mutex>
#include <optional>

#include "cli/companion.hpp"
#include <ocellus/io/calibration.hpp>

namespace ocellus::cli {

/// --camera, once or twice, the flags that say how to read it, and --baseline.
class CameraOption {
public:
    /// Returns --camera, on which to call required() or needs().
    Option& declare(Options& options);
    void declare_baseline(Options& options);

    bool given() const { return files_.given(); }

    /// The job's calibration, with --baseline applied, and without a depth scale. A guessed length
    /// unit is reported once.
    io::Calibration calibration_for(const Job& job) const;
    /// With the depth scale, which `scale` overrides. Throws if the files leave it in doubt.
    io::Calibration calibration_for(const Job& job, std::optional<double> scale) const;

    /// What that is read from, and how.
    std::vector<std::filesystem::path> files_for(const Job& job) const {
        return files_.files_for(job.input(), job.frame_number());
    }
    const io::CalibrationOptions& options() const { return options_; }

private:
    Companion files_;
    io::CalibrationOptions options_;
    mutable std::mutex mutex_;
    mutable std::vector<std::filesystem::path> last_files_;
    mutable std::optional<double> last_scale_;
    mutable io::Calibration last_;
};

} // namespace ocellus::cli
