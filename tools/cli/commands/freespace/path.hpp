#pragma once

#include "cli/command.hpp"
#include "cli/pose_flags.hpp"

#include <ocellus/io/poses.hpp>

namespace ocellus::cli::freespace {

/// --poses and --world-up: where each input was taken.
class Path {
public:
    void declare(Options& options);
    bool given() const { return file_.has_value(); }

    /// Reads the poses and pairs them with the inputs.
    void prepare(const Run& run, bool of_lidar);

    /// Throws InvalidArgument if the job has none.
    const Pose& pose_of(const Job& job) const;
    /// Those of the inputs that have one, in order.
    std::vector<Pose> poses() const;
    /// The world that the poses were turned into, in words.
    const std::string& frame() const { return frame_; }

private:
    std::optional<std::filesystem::path> file_;
    std::optional<io::Axis> up_;
    PoseFlags flags_;
    std::vector<std::optional<Pose>> poses_; ///< By input.
    std::string frame_;
};

} // namespace ocellus::cli::freespace
