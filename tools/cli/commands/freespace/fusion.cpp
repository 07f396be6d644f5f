#include "cli/commands/freespace/fusion.hpp"

#include "cli/commands/freespace/results.hpp"
#include "cli/engine/pairing.hpp"
#include "cli/preview.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/ros_map.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ocellus::cli::freespace {
namespace {

namespace fs = std::filesystem;
using Indices = std::vector<std::optional<std::size_t>>;

// Half the period of poses at 10 Hz.
constexpr double kMaxTimeDifference = 0.05;
// The cosine of 45 degrees, beyond which OccupancyMap leaves a frame out.
constexpr double kLeastUprightness = 0.7072;
constexpr int kMarginCells = 5;
constexpr int kPreviewSide = 900;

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

/// By time where both sides have times; else in order where the counts agree; else by the frame
/// number in each name.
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

cv::Point2f cell_of(const Pose& pose, const MapExtent& extent) {
    return cv::Point2d((pose.translation[0] - extent.origin_x) / extent.cell_size,
                       extent.size.height -
                           (pose.translation[1] - extent.origin_y) / extent.cell_size);
}

/// Cuts the map down to what is known and the path.
void crop(cv::Mat& states, MapExtent& extent, const std::vector<Pose>& path) {
    cv::Rect box = cv::boundingRect(states != kUnknown);
    for (const Pose& pose : path) {
        box |= cv::Rect(cell_of(pose, extent), cv::Size(1, 1));
    }
    box = (box - cv::Point(kMarginCells, kMarginCells) +
           cv::Size(2 * kMarginCells, 2 * kMarginCells)) &
          cv::Rect({}, states.size());
    extent.origin_x += box.x * extent.cell_size;
    extent.origin_y += (states.rows - box.br().y) * extent.cell_size;
    extent.size = {box.width, box.height};
    states = states(box);
}

cv::Mat draw_path_on_map(const cv::Mat& states, const MapExtent& extent,
                         const std::vector<Pose>& path) {
    const int zoom = std::max(kPreviewSide / std::max(states.rows, states.cols), 1);
    cv::Mat canvas;
    cv::resize(draw_map(states), canvas, {}, zoom, zoom, cv::INTER_NEAREST);
    std::vector<cv::Point2f> points;
    for (const Pose& pose : path) {
        const cv::Point2f cell = cell_of(pose, extent);
        points.push_back(cv::Point2f(cell.y, static_cast<float>(states.cols) - cell.x) * zoom);
    }
    draw_path(canvas, points, false, {255, 160, 0}, 2);
    draw_caption(canvas, "x up, y left; cells of " + number_text(extent.cell_size) + " m");
    return canvas;
}

} // namespace

void Fusion::declare(Options& options) {
    using io::Axis;
    options.add(
        "--poses", file_,
        "Poses, in one file or a folder with one for each frame: fuse all inputs into one map");
    options
        .choice("--world-up", up_,
                {{"x", Axis::X},
                 {"y", Axis::Y},
                 {"z", Axis::Z},
                 {"-x", Axis::MinusX},
                 {"-y", Axis::MinusY},
                 {"-z", Axis::MinusZ}},
                "The up of the poses' world; else z for TUM and -y for KITTI")
        .needs("--poses");
    pose_flags_.declare(options);
    const Condition when = [this] { return given(); };
    options.joint_output("map.pgm", "with --poses, the fused map", when);
    options.joint_output("map.yaml", "its description for ROS", when);
    options.joint_output("map.preview.jpg", "the fused map and the path", when);
}

void Fusion::prepare(const Run& run) {
    if (!file_) {
        return;
    }
    const io::Trajectory trajectory = pose_flags_.read(*file_, up_);
    note_reading("poses as " + trajectory.description);
    for (const std::optional<std::size_t> index : pair_with_poses(run.files(), trajectory)) {
        poses_.push_back(index ? std::optional(trajectory.poses[*index]) : std::nullopt);
    }
}

void Fusion::check_size(const FreeSpaceOptions& options) const {
    if (const std::vector<Pose> poses = path(); !poses.empty()) {
        static_cast<void>(extent_covering(poses, options));
    }
}

std::vector<Pose> Fusion::path() const {
    std::vector<Pose> path;
    for (const std::optional<Pose>& pose : poses_) {
        if (pose) {
            path.push_back(*pose);
        }
    }
    return path;
}

void Fusion::add(Queue& queue, const Job& job, const FreeSpace& frame, const Ground& ground,
                 const FreeSpaceOptions& options) {
    const std::optional<Pose>& pose = poses_.at(job.index());
    if (!pose) {
        throw InvalidArgument("--poses has no pose within " + number_text(kMaxTimeDifference) +
                              " s of this frame, and none with its name");
    }
    if (!ground.has_frame()) {
        return;
    }
    const auto& r = pose->rotation;
    if (r[6] * ground.up.x + r[7] * ground.up.y + r[8] * ground.up.z < kLeastUprightness) {
        throw InvalidArgument("its pose tilts the ground in view by over 45 degrees: check "
                              "--world-up, and that the poses are from the camera frame (x right, "
                              "y down, z forward) to the world");
    }
    if (!map_) {
        map_.emplace(queue, extent_covering(path(), options));
    }
    map_->integrate(queue, frame, *pose);
}

void Fusion::finish(Run& run) {
    if (!file_) {
        return;
    }
    if (!map_) {
        throw InvalidArgument("no input shows the ground, so there is no map to write");
    }
    MapExtent extent = map_->extent();
    cv::Mat states = run.on_device([&](Queue& queue) {
        cv::Mat all = to_mat(queue, map_->states(queue));
        map_.reset(); // while its queue lives
        return all;
    });
    crop(states, extent, path());
    run.output("map.pgm"); // throws if it is an input
    io::write_ros_map(run.output("map.yaml"), view<const std::uint8_t>(states), extent);
    if (run.wants_preview()) {
        write_preview(run.output("map.preview.jpg"), draw_path_on_map(states, extent, path()));
    }
}

} // namespace ocellus::cli::freespace
