#include "cli/commands/freespace/fusion.hpp"

#include "cli/commands/freespace/results.hpp"
#include "cli/preview.hpp"

#include <ocellus/error.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::cli::freespace {
namespace {

// The cosine of 45 degrees, beyond which OccupancyMap leaves a frame out.
constexpr double kLeastUprightness = 0.7072;
constexpr int kMarginCells = 5;
constexpr int kPreviewSide = 900;
constexpr int kMaxWindowCells = 1 << 14;

cv::Point2d turned(cv::Point2d point, double angle) {
    return {point.x * std::cos(angle) - point.y * std::sin(angle),
            point.x * std::sin(angle) + point.y * std::cos(angle)};
}

cv::Point2f cell_of(const Pose& pose, const MapExtent& extent) {
    const cv::Point2d from_origin(pose.translation[0] - extent.origin_x,
                                  pose.translation[1] - extent.origin_y);
    const cv::Point2d cell = turned(from_origin, -extent.yaw) / extent.cell_size;
    return cv::Point2d(cell.x, extent.size.height - cell.y);
}

template <class T> cv::Mat_<T> as_mat(const HostImage<T>& image) {
    return {image.height(), image.width(), image.data()};
}

template <class T> HostImage<T> part_of(const HostImage<T>& image, const cv::Rect& box) {
    HostImage<T> part({box.width, box.height});
    as_mat(image)(box).copyTo(as_mat(part));
    return part;
}

/// Cuts the map down to what is known and the path.
void crop(io::RosMap& map, const std::vector<Pose>& path) {
    MapExtent& extent = map.extent;
    cv::Rect box = cv::boundingRect(as_mat(map.states) != kUnknown);
    for (const Pose& pose : path) {
        box |= cv::Rect(cell_of(pose, extent), cv::Size(1, 1));
    }
    box = (box - cv::Point(kMarginCells, kMarginCells) +
           cv::Size(2 * kMarginCells, 2 * kMarginCells)) &
          cv::Rect(0, 0, extent.size.width, extent.size.height);
    const cv::Point2d corner(box.x, extent.size.height - box.br().y);
    const cv::Point2d shift = turned(corner * extent.cell_size, extent.yaw);
    extent.origin_x += shift.x;
    extent.origin_y += shift.y;
    extent.size = {box.width, box.height};
    map.states = part_of(map.states, box);
    map.log_odds = part_of(map.log_odds, box);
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

void check_upright(const Pose& pose, const Ground& ground) {
    const auto& r = pose.rotation;
    if (r[6] * ground.up.x + r[7] * ground.up.y + r[8] * ground.up.z < kLeastUprightness) {
        throw InvalidArgument(
            "its pose tilts the ground in view by over 45 degrees: check --world-up and --roll, "
            "and that the poses lead to the world from the sensor (a camera's x is right, y down "
            "and z forward; a lidar's x is forward, y left and z up)");
    }
}

} // namespace

void Fusion::declare(Options& options) {
    path_.declare(options);
    options.add("--resume", resumed_file_, "Go on from this map.yaml, with its evidence")
        .shown_as("MAP")
        .needs("--poses");
    options.add("--window", window_, "Keep only a square of this side around the sensor")
        .shown_as("METRES")
        .positive()
        .needs("--poses");
    const Condition when = [this] { return given(); };
    options.joint_output("map.pgm", "with --poses, the fused map", when);
    options.joint_output("map.yaml", "its description for ROS", when);
    options.joint_output("map.evidence.npy", "its log odds, for --resume", when);
    options.joint_output("map.preview.jpg", "the fused map and the path", when);
}

void Fusion::prepare(const Run& run, const Inputs& inputs) {
    if (!given()) {
        return;
    }
    path_.prepare(run, inputs.are_clouds());
    if (!resumed_file_) {
        return;
    }
    std::filesystem::path file = std::filesystem::u8path(*resumed_file_);
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored)) {
        file /= "map.yaml";
    } else if (file.extension() == ".pgm") {
        file.replace_extension(".yaml");
    }
    const io::RosMap& stored = stored_.emplace(io::read_ros_map(file));
    if (!stored.frame.empty() && stored.frame != path_.frame()) {
        throw UsageError("--resume: " + *resumed_file_ + " is in another frame: " + stored.frame +
                         ", not " + path_.frame() + " (see --world-up)");
    }
    if (!stored.has_evidence) {
        note(*resumed_file_ + " has no evidence stored, so each cell counts as seen once");
    }
    floor_ = stored.floor;
}

void Fusion::plan(const Run& run, const Inputs& inputs, const FreeSpaceOptions& options) {
    constexpr double kSameSize = 1e-6;
    const std::vector<Pose> poses = path_.poses();
    if (poses.empty()) {
        return;
    }
    if (stored_ && std::abs(stored_->extent.cell_size / options.cell_size - 1) > kSameSize) {
        throw UsageError("--resume: " + resumed_file_.value_or("") + " has a resolution of " +
                         number_text(stored_->extent.cell_size) + " m, but --cell-size is " +
                         number_text(options.cell_size));
    }
    if (window_) {
        const double cells = std::max(std::round(*window_ / options.cell_size), 1.0);
        if (cells > kMaxWindowCells) {
            throw UsageError("--window is over " + number_text(kMaxWindowCells) + " cells wide");
        }
        window_size_ = Size{static_cast<int>(cells), static_cast<int>(cells)};
    } else {
        static_cast<void>(extent_covering(poses, options)); // throws if it is too large
    }
    if (!floor_ && !inputs.are_clouds() && !options.camera_height) {
        find_floor(run, inputs, options);
    }
}

/// The first frames may show only a table. So later ones have a say, if they are taken close by and
/// the camera is as high in the world: the world's z = 0 comes first, and else the lowest floor.
void Fusion::find_floor(const Run& run, const Inputs& inputs, const FreeSpaceOptions& options) {
    constexpr double kSameLevel = 0.25; // as a share of the camera's height
    const std::array<double, 3> start = path_.poses().front().translation;
    inputs.survey(run, [&](const Job& job, Queue& queue, const DeviceInput& input) {
        const Pose& pose = path_.pose_of(job);
        const auto& [x, y, z] = pose.translation;
        if (std::hypot(x - start[0], y - start[1]) > options.max_range / 2) {
            return true;
        }
        OccupancyMap trial(queue, {{1, 1}, options.cell_size});
        input.free_space(options, trial, pose);
        const std::optional<Floor>& floor = trial.floor();
        const double leeway = floor ? kSameLevel * floor->camera_height : 0;
        if (!floor || std::abs(z - start[2]) > 2 * leeway) {
            return false;
        }
        const bool is_at_zero = std::abs(floor->point[2]) < leeway;
        if (!floor_ || is_at_zero || floor->point[2] < floor_->point[2] - 2 * leeway) {
            floor_ = floor;
        }
        return is_at_zero;
    });
}

OccupancyMap Fusion::first_map(Queue& queue, const FreeSpaceOptions& options) {
    OccupancyMap map(queue,
                     stored_ ? stored_->extent : extent_covering({path_.poses().front()}, options));
    if (stored_) {
        map.set_log_odds(queue, queue.upload(stored_->log_odds));
    }
    if (!window_) {
        map.cover(queue, extent_covering(path_.poses(), options));
    }
    map.set_floor(floor_);
    return map;
}

FreeSpace Fusion::add(Queue& queue, const Job& job, const DeviceInput& input,
                      const FreeSpaceOptions& options) {
    const Pose& pose = path_.pose_of(job);
    if (!map_) {
        map_ = first_map(queue, options);
    }
    if (window_) {
        map_->center_on(queue, pose, window_size_);
    }
    FreeSpace found = input.free_space(options, *map_, pose);
    if (const Ground ground = queue.download(found.ground).front(); ground.has_frame()) {
        check_upright(pose, ground);
        shows_ground_ = true;
    }
    return found;
}

void Fusion::finish(Run& run) {
    if (!map_) {
        return;
    }
    io::RosMap map = run.on_device([&](Queue& queue) {
        const OccupancyMap fused = std::move(*map_); // ends while its queue lives
        return io::RosMap{queue.download(fused.states(queue)),
                          fused.extent(),
                          queue.download(fused.log_odds(queue)),
                          true,
                          fused.floor(),
                          path_.frame()};
    });
    if (!shows_ground_ && !stored_) {
        throw InvalidArgument("no input shows the ground, so there is no map to write");
    }
    if (!window_) {
        crop(map, path_.poses());
    }
    io::write_ros_map(run.output("map.yaml"), map);
    if (run.wants_preview()) {
        write_preview(run.output("map.preview.jpg"),
                      draw_path_on_map(as_mat(map.states), map.extent, path_.poses()));
    }
}

} // namespace ocellus::cli::freespace
