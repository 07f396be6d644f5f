// What a file of poses cannot say by itself, and which of its poses belongs to which input.
#pragma once

#include "cli/options.hpp"
#include <ocellus/io/poses.hpp>

namespace ocellus::cli {

/// --pose-columns, --pose-scale, --pose-inverse, --pose-axes and --pose-mount.
class PoseFlags {
public:
    /// After --poses, which they all need.
    void declare(Options& options);

    /// Reads a file or a folder.
    io::Trajectory read(const std::filesystem::path& poses, std::optional<io::Axis> up) const;

private:
    io::PoseOptions options_;
};

/// For a trajectory with names: the index of each file's pose, if it has one. Names pair as those
/// of companion files do. Throws UsageError if no file has one.
std::vector<std::optional<std::size_t>>
pair_by_name(const std::vector<std::filesystem::path>& files, const io::Trajectory& trajectory);

} // namespace ocellus::cli
