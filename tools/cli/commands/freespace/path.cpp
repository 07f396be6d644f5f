#include "cli/commands/freespace/path.hpp"

#include "cli/engine/pairing.hpp"

#include <ocellus/error.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ocellus::cli::freespace {
namespace {

namespace fs = std::filesystem;
using io::Axis;
using Indices = std::vector<std::optional<std::size_t>>;

// Half the period of poses at 10 Hz.
constexpr double kMaxTimeDifference = 0.05;

constexpr std::array<std::pair<const char*, Axis>, 6> kAxes{{{"x", Axis::X},
                                                             {"y", Axis::Y},
                                                             {"z", Axis::Z},
                                                             {"-x", Axis::MinusX},
                                                             {"-y", Axis::MinusY},
                                                             {"-z", Axis::MinusZ}}};

/// The number that ends a name such as 000123 or frame_123_depth.
std::optional<std::size_t> frame_number_of(const std::string& stem) {
    constexpr const char* kDigits = "0123456789";
    const std::size_t last = stem.find_last_of(kDigits);
    if (last == std::string::npos) {
        return std::nullopt;
    }
    const std::size_t first = stem.find_last_not_of(kDigits, last) + 1;
    std::size_t number = 0;
    const auto result = std::from_chars(stem.data() + first, stem.data() + last + 1, number);
    return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

/// By name where the poses have names; by time where both sides have times; else in order where the
/// counts agree; else by the frame number in each name.
Indices pair_with_poses(const std::vector<fs::path>& files, const io::Trajectory& trajectory) {
    if (!trajectory.names.empty()) {
        return pair_by_name(files, trajectory);
    }
    Indices by_time;
    Indices by_number;
    Indices in_order;
    bool has_times = !trajectory.times.empty();
    for (const fs::path& file : files) {
        const std::string stem = file.stem().u8string();
        const std::optional<double> time = timestamp_of(stem);
        has_times = has_times && time;
        by_time.push_back(has_times ? trajectory.nearest(*time, kMaxTimeDifference) : std::nullopt);
        by_number.push_back(frame_number_of(stem));
        in_order.emplace_back(in_order.size());
    }
    if (has_times) {
        return by_time;
    }
    if (files.size() == trajectory.poses.size()) {
        return in_order;
    }
    if (std::all_of(by_number.begin(), by_number.end(), [&](std::optional<std::size_t> number) {
            return number && *number < trajectory.poses.size();
        })) {
        note("the count of poses differs from that of the inputs, so each takes the line numbered "
             "in its name, from 0");
        return by_number;
    }
    throw UsageError("--poses has " + number_text(trajectory.poses.size()) + " poses for " +
                     number_text(files.size()) +
                     " inputs, whose names are neither its times nor its line numbers");
}

/// A camera's poses, taken for a lidar's, lead straight up: its z is forward.
void check_lidar_path(const std::vector<Pose>& poses) {
    constexpr double kLeastClimb = 2;
    for (const Pose& pose : poses) {
        const auto moved = [&](std::size_t axis) {
            return pose.translation.at(axis) - poses.front().translation.at(axis);
        };
        if (std::abs(moved(2)) > std::max(kLeastClimb, 2 * std::hypot(moved(0), moved(1)))) {
            note("warning: the poses lead steeply up or down; check --world-up, and that they are "
                 "the lidar's (x forward, y left, z up) and not a camera's");
            return;
        }
    }
}

} // namespace

void Path::declare(Options& options) {
    options.add(
        "--poses", file_,
        "Poses, in one file or a folder with one for each frame: fuse all inputs into one map");
    options
        .choice("--world-up", up_, {kAxes.begin(), kAxes.end()},
                "The up of the poses' world; else z for TUM and for clouds, and -y for KITTI")
        .needs("--poses");
    flags_.declare(options);
}

void Path::prepare(const Run& run, bool of_lidar) {
    const auto read = [&](std::optional<Axis> up) { return flags_.read(file_.value(), up); };
    const std::optional<Axis> up = of_lidar ? up_.value_or(Axis::Z) : up_;
    const io::Trajectory trajectory = read(up);
    note_reading("poses as " + trajectory.description);
    for (const std::optional<std::size_t> index : pair_with_poses(run.files(), trajectory)) {
        poses_.push_back(index ? std::optional(trajectory.poses[*index]) : std::nullopt);
    }
    // The reader does not say which up it chose.
    const auto* const chosen = std::find_if(kAxes.begin(), kAxes.end(), [&](const auto& axis) {
        return up ? axis.second == up
                  : read(axis.second).poses.at(0).rotation == trajectory.poses.at(0).rotation;
    });
    frame_ = chosen != kAxes.end() ? std::string("the world whose up is ") + chosen->first : "";
    if (of_lidar) {
        check_lidar_path(poses());
    }
}

const Pose& Path::pose_of(const Job& job) const {
    const std::optional<Pose>& pose = poses_.at(job.index());
    if (!pose) {
        throw InvalidArgument("--poses has no pose within " + number_text(kMaxTimeDifference) +
                              " s of this frame, and none with its name");
    }
    return *pose;
}

std::vector<Pose> Path::poses() const {
    std::vector<Pose> path;
    for (const std::optional<Pose>& pose : poses_) {
        if (pose) {
            path.push_back(*pose);
        }
    }
    return path;
}

} // namespace ocellus::cli::freespace
