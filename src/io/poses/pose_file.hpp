// The poses of one text file, in its own world and units.
#pragma once

#include "geometry/eigen.hpp"
#include <ocellus/io/poses.hpp>

namespace ocellus::io::detail {

struct PoseFile {
    std::vector<Eigen::Isometry3d> poses;
    std::vector<double> times;
    std::vector<std::string> names;
    std::optional<Axis> up; ///< If its form has a custom.
    bool is_world_to_camera = false;
    std::string description;
};

/// `columns` is as in PoseOptions.
PoseFile read_pose_file(const std::filesystem::path& file, std::string_view columns);

/// From the rows of a 3x4 or 4x4 matrix, or nullopt if they are no rigid motion.
std::optional<Eigen::Isometry3d> rigid_motion(const std::vector<double>& rows);

} // namespace ocellus::io::detail
