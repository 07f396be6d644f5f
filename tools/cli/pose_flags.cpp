#include "cli/pose_flags.hpp"

#include <algorithm>
#include <map>

#include "cli/engine/pairing.hpp"

namespace ocellus::cli {

namespace fs = std::filesystem;

void PoseFlags::declare(Options& options) {
    using io::PoseAxes;
    const std::size_t first = options.list.size();
    options
        .add("--pose-columns", options_.columns,
             "In place of a header: tum, euroc, kitti, or names such as t[ns],x,y,z,qw,qx,qy,qz")
        .shown_as("NAMES");
    options.add("--pose-scale", options_.scale, "Metres in the poses' unit of length").positive();
    options.add("--pose-inverse", options_.inverse, "The poses lead from the world to the camera");
    options.choice(
        "--pose-axes", options_.axes,
        {{"opencv", PoseAxes::OpenCv}, {"opengl", PoseAxes::OpenGl}, {"ros", PoseAxes::Ros}},
        "The camera's axes in the poses: z forward, z backward, or x forward");
    options
        .add("--pose-mount", options_.mount,
             "The poses are a body's, and this calibration's T_BS or T_cam_imu places the camera")
        .excludes("--pose-axes");
    for (std::size_t i = first; i < options.list.size(); ++i) {
        options.list[i].needs("--poses");
    }
}

io::Trajectory PoseFlags::read(const fs::path& poses, std::optional<io::Axis> up) const {
    return io::read_poses(poses, up, options_);
}

std::vector<std::optional<std::size_t>> pair_by_name(const std::vector<fs::path>& files,
                                                     const io::Trajectory& trajectory) {
    std::map<fs::path, std::size_t> indices;
    std::vector<fs::path> names;
    for (const std::string& name : trajectory.names) {
        indices[fs::u8path(name)] = names.size();
        names.push_back(fs::u8path(name));
    }
    const Catalog catalog({}, names, Role::Pose);
    std::vector<std::optional<std::size_t>> paired;
    for (const fs::path& file : files) {
        const std::vector<fs::path> found =
            catalog.find(file.stem().u8string(), file.parent_path().filename(), {});
        if (found.size() > 1) {
            throw UsageError("--poses: both " + found[0].u8string() + " and " +
                             found[1].u8string() + " pair with " + file.u8string());
        }
        paired.push_back(found.empty() ? std::nullopt : std::optional(indices.at(found[0])));
    }
    if (std::count(paired.begin(), paired.end(), std::nullopt) ==
        static_cast<std::ptrdiff_t>(files.size())) {
        throw UsageError("--poses has names such as " + trajectory.names.at(0) +
                         ", and none pairs with an input");
    }
    return paired;
}

} // namespace ocellus::cli
