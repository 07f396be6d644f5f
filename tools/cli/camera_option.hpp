#pragma once

#include <mutex>
#include <optional>

#include "cli/companion.hpp"
#include <ocellus/io/calibration.hpp>

namespace ocellus::cli {

/// --camera, once or twice, and --baseline.
class CameraOption {
public:
    /// Returns --camera, on which to call required() or needs().
    Option& declare(Options& options);
    void declare_baseline(Options& options);

    bool given() const { return files_.given(); }

    /// The job's calibration, with --baseline applied. A guessed length unit is reported once.
    io::Calibration calibration_for(const Job& job) const;

private:
    Companion files_;
    io::CalibrationOptions options_;
    mutable std::mutex mutex_;
    mutable std::vector<std::filesystem::path> last_files_;
    mutable io::Calibration last_;
};

} // namespace ocellus::cli
