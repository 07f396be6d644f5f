#pragma once

#include "cli/command.hpp"
#include "cli/pose_flags.hpp"

#include <ocellus/io/poses.hpp>

namespace ocellus::cli::freespace {

/// --poses and --world-up: all inputs go into one map.
class Fusion {
public:
    void declare(Options& options);
    bool given() const { return file_.has_value(); }

    /// Reads the poses and pairs them with the inputs.
    void prepare(const Run& run);
    /// Throws InvalidArgument if the map of the whole path would be too large.
    void check_size(const FreeSpaceOptions& options) const;
    /// Adds the job's frame, whose ground has been downloaded. Call it with the device held.
    void add(Queue& queue, const Job& job, const FreeSpace& frame, const Ground& ground,
             const FreeSpaceOptions& options);
    void finish(Run& run);

private:
    std::vector<Pose> path() const;

    std::optional<std::filesystem::path> file_;
    std::optional<io::Axis> up_;
    PoseFlags pose_flags_;
    std::vector<std::optional<Pose>> poses_; ///< By input.
    std::optional<OccupancyMap> map_;
};

} // namespace ocellus::cli::freespace
