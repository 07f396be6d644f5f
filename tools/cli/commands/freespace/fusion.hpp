#pragma once

#include "cli/commands/freespace/input.hpp"
#include "cli/commands/freespace/path.hpp"

#include <ocellus/io/ros_map.hpp>

namespace ocellus::cli::freespace {

/// With --poses, all inputs go into one map. It may go on from --resume, and roll with --window.
class Fusion {
public:
    void declare(Options& options);
    bool given() const { return path_.given(); }

    /// Reads the poses and the stored map.
    void prepare(const Run& run, const Inputs& inputs);
    /// Checks the map against the options, and looks ahead for the floor.
    void plan(const Run& run, const Inputs& inputs, const FreeSpaceOptions& options);
    /// Finds the job's free space and adds it. Call it with the device held.
    FreeSpace add(Queue& queue, const Job& job, const DeviceInput& input,
                  const FreeSpaceOptions& options);
    void finish(Run& run);

private:
    void find_floor(const Run& run, const Inputs& inputs, const FreeSpaceOptions& options);
    OccupancyMap first_map(Queue& queue, const FreeSpaceOptions& options);

    Path path_;
    // Not a path, since the engine would then refuse to write the map back over it.
    std::optional<std::string> resumed_file_;
    std::optional<double> window_;

    std::optional<io::RosMap> stored_;
    std::optional<Floor> floor_;
    std::optional<Size> window_size_;
    std::optional<OccupancyMap> map_;
    bool shows_ground_ = false;
};

} // namespace ocellus::cli::freespace
