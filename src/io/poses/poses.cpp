#include "io/calibration/cameras.hpp"
#include "io/input_file.hpp"
#include "io/poses/pose_file.hpp"
#include "io/text.hpp"

#include <ocellus/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace ocellus::io {
namespace {

namespace fs = std::filesystem;
using detail::PoseFile;
using Eigen::Isometry3d;
using Eigen::Vector3d;

/// Orders "frame2" before "frame10".
std::string natural_key(const std::string& name) {
    constexpr std::size_t kDigits = 24;
    std::string key;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (detail::is_digit(name[i]) && (i == 0 || !detail::is_digit(name[i - 1]))) {
            const std::size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
            key.append(kDigits - std::min(end - i, kDigits), '0');
        }
        key += name[i];
    }
    return key;
}

void order_by_name(PoseFile& read) {
    std::multimap<std::string, std::pair<std::string, Isometry3d>> ordered;
    for (std::size_t i = 0; i < read.names.size(); ++i) {
        ordered.emplace(natural_key(read.names[i]), std::pair(read.names[i], read.poses[i]));
    }
    std::size_t i = 0;
    for (const auto& entry : ordered) {
        std::tie(read.names[i], read.poses[i]) = entry.second;
        ++i;
    }
}

/// The text files with "pose" in their names, or if there is none, all.
std::vector<fs::path> pose_files_in(const fs::path& folder) {
    std::vector<fs::path> named;
    std::vector<fs::path> all;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        const std::string name = detail::to_lower(entry->path().filename().u8string());
        if (name[0] != '.' && detail::ends_with_any(name, ".txt .pose")) {
            all.push_back(entry->path());
            if (detail::contains_any(name, "pose")) {
                named.push_back(entry->path());
            }
        }
    }
    if (error || all.empty()) {
        detail::fail(folder,
                     error ? "cannot be listed: " + error.message() : "holds no .txt files");
    }
    return named.empty() ? all : named;
}

PoseFile read_folder(const fs::path& folder, std::string_view columns) {
    PoseFile all;
    for (const fs::path& file : pose_files_in(folder)) {
        const PoseFile one = detail::read_pose_file(file, columns);
        if (one.poses.size() != 1) {
            detail::fail(file, "holds " + std::to_string(one.poses.size()) +
                                   " poses, where a file beside a frame has one");
        }
        all.poses.push_back(one.poses.front());
        all.names.push_back(file.filename().u8string());
    }
    all.description = "a file for each frame";
    return all;
}

/// From the camera's frame to the body's, which EuRoC calls T_BS.
Isometry3d read_mount(const fs::path& file) {
    const detail::Fields fields = detail::one_camera(detail::read_fields(file), "");
    const auto to_camera = fields.list({"t_cam_imu"});
    const auto to_body = fields.layout().empty()
                             ? fields.list({"t_bs", "t_b_c1", "tbc", "t_imu_cam"})
                             : fields.list({"projection_matrix"});
    const auto motion =
        detail::rigid_motion(to_camera.value_or(to_body.value_or(std::vector<double>())));
    if (!motion) {
        fields.fail("does not say how the camera is mounted: expected a rigid motion as T_BS, "
                    "T_cam_imu, IMU.T_b_c1 or a bare 4x4 matrix");
    }
    return to_camera ? motion->inverse() : *motion;
}

/// From our camera frame to the frame whose poses the file gives.
Isometry3d camera_to_posed_frame(const PoseOptions& options) {
    if (!options.mount.empty()) {
        return read_mount(options.mount);
    }
    Isometry3d turn = Isometry3d::Identity();
    if (options.axes == PoseAxes::OpenGl) {
        turn.linear() << 1, 0, 0, 0, -1, 0, 0, 0, -1;
    } else if (options.axes == PoseAxes::Ros) {
        turn.linear() << 0, 0, 1, -1, 0, 0, 0, -1, 0;
    }
    return turn;
}

/// Cameras are mostly upright, so their tops point up.
Axis likely_up(const std::vector<Isometry3d>& poses) {
    Vector3d up = Vector3d::Zero();
    for (const Isometry3d& pose : poses) {
        up -= pose.linear().col(1);
    }
    Eigen::Index axis = 0;
    up.cwiseAbs().maxCoeff(&axis);
    return static_cast<Axis>(axis + (up[axis] < 0 ? 3 : 0));
}

Pose with_z_up(const Isometry3d& camera_to_world, Axis up_axis) {
    const auto index = static_cast<int>(up_axis);
    Vector3d up = Vector3d::Zero();
    up[index % 3] = index < 3 ? 1 : -1;
    const Vector3d ahead = up.z() != 0 ? Vector3d::UnitX() : Vector3d::UnitZ();
    Eigen::Matrix3d turn;
    turn << ahead.transpose(), up.cross(ahead).transpose(), up.transpose();
    Pose pose;
    Eigen::Matrix<double, 3, 3, Eigen::RowMajor>::Map(pose.rotation.data()) =
        turn * camera_to_world.linear();
    Vector3d::Map(pose.translation.data()) = turn * camera_to_world.translation();
    return pose;
}

void check(const PoseOptions& options) {
    if (!(std::isfinite(options.scale) && options.scale > 0)) {
        throw InvalidArgument("read_poses: scale must be positive, not " +
                              detail::format_number(options.scale));
    }
    if (!options.mount.empty() && options.axes != PoseAxes::OpenCv) {
        throw InvalidArgument("read_poses: a mount says what the axes are; give only one of them");
    }
}

} // namespace

std::optional<std::size_t> Trajectory::nearest(double time, double tolerance) const {
    const auto best = std::min_element(times.begin(), times.end(), [&](double a, double b) {
        return std::abs(a - time) < std::abs(b - time);
    });
    if (best == times.end() || !(std::abs(*best - time) <= tolerance)) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(best - times.begin());
}

Trajectory read_poses(const fs::path& file, std::optional<Axis> world_up) {
    return read_poses(file, world_up, {});
}

Trajectory read_poses(const fs::path& file, std::optional<Axis> world_up,
                      const PoseOptions& options) {
    check(options);
    std::error_code ignored;
    PoseFile read = fs::is_directory(file, ignored) ? read_folder(file, options.columns)
                                                    : detail::read_pose_file(file, options.columns);
    order_by_name(read);
    const bool is_inverse = read.is_world_to_camera || options.inverse;
    const Isometry3d camera_to_posed = camera_to_posed_frame(options);
    for (Isometry3d& pose : read.poses) {
        pose.translation() *= options.scale;
        pose = (is_inverse ? pose.inverse() : pose) * camera_to_posed;
    }

    const Axis up = world_up.value_or(read.up.value_or(likely_up(read.poses)));
    Trajectory trajectory{{}, std::move(read.times), std::move(read.names)};
    for (const Isometry3d& pose : read.poses) {
        trajectory.poses.push_back(with_z_up(pose, up));
    }
    constexpr std::array kAxisNames{"x", "y", "z", "-x", "-y", "-z"};
    const std::string posed = options.mount.empty() ? "camera" : "body";
    trajectory.description = read.description + ", " +
                             (is_inverse ? "world to " + posed : posed + " to world") + ", " +
                             kAxisNames.at(static_cast<std::size_t>(up)) + " up";
    return trajectory;
}

} // namespace ocellus::io
