#include "depth/freespace/settings.hpp"
#include "depth/occupancy/floor.hpp"
#include "geometry/pose.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/freespace.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ocellus {
namespace {

using namespace detail;
using namespace detail::freespace;

#include "depth/occupancy/settings.h"

constexpr std::string_view kProgram = "depth/occupancy/fusion.cl";
constexpr double kMaxMapCells = 1 << 28;
constexpr double kMaxCellRatio = 8;
// Beliefs are whole steps of log odds, so that they are the same on every device.
constexpr double kStepsPerLogOdds = 1024;
// Room around a frame's map for its origin, which on a slope is not straight under the camera.
constexpr double kReachMargin = 1.1;

int belief(double probability) {
    return static_cast<int>(
        std::lround(std::log(probability / (1 - probability)) * kStepsPerLogOdds));
}

/// How far from the camera a frame's map can lie.
double reach(const MapExtent& frame) {
    const double ahead = frame.origin_x + frame.size.width * frame.cell_size;
    return kReachMargin * std::hypot(ahead, frame.origin_y);
}

void check_cell_count(std::string_view operation, double width, double height) {
    if (width * height > kMaxMapCells) {
        refuse(operation, "a map of " + to_text(width) + " by " + to_text(height) +
                              " cells is over the limit of 2^28: use larger cells");
    }
}

/// The first index and the count of the cells, out of `size`, within `radius` of `center`.
std::pair<int, int> cells_around(double center, double radius, int size) {
    const double first = std::clamp<double>(std::floor(center - radius), 0, size);
    const double end = std::clamp<double>(std::ceil(center + radius), 0, size);
    return {static_cast<int>(first), static_cast<int>(end - first)};
}

/// A place of the world, in cells from the map's origin along its own axes. Doubles keep a world in
/// UTM coordinates exact.
std::array<double, 2> in_cells(const MapExtent& map, double x, double y) {
    const double cosine = std::cos(map.yaw);
    const double sine = std::sin(map.yaw);
    return {((x - map.origin_x) * cosine + (y - map.origin_y) * sine) / map.cell_size,
            ((y - map.origin_y) * cosine - (x - map.origin_x) * sine) / map.cell_size};
}

/// The other way.
std::array<double, 2> in_world(const MapExtent& map, double right, double up) {
    const double cosine = std::cos(map.yaw);
    const double sine = std::sin(map.yaw);
    return {map.origin_x + (right * cosine - up * sine) * map.cell_size,
            map.origin_y + (up * cosine + right * sine) * map.cell_size};
}

} // namespace

MapExtent extent_covering(const std::vector<Pose>& path, const FreeSpaceOptions& options) {
    constexpr std::string_view kOperation = "extent_covering";
    check(kOperation, options);
    require(!path.empty(), kOperation, "the path has no poses");
    const double cell = options.cell_size;
    const double radius = reach(frame_extent(options));
    std::array<double, 2> low{HUGE_VAL, HUGE_VAL};
    std::array<double, 2> high{-HUGE_VAL, -HUGE_VAL};
    for (const Pose& pose : path) {
        check_pose(kOperation, pose);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            low[axis] = std::min(low[axis], std::floor((pose.translation[axis] - radius) / cell));
            high[axis] = std::max(high[axis], std::ceil((pose.translation[axis] + radius) / cell));
        }
    }
    const double width = high[0] - low[0];
    const double height = high[1] - low[1];
    check_cell_count(kOperation, width, height);
    return {
        {static_cast<int>(width), static_cast<int>(height)}, cell, low[0] * cell, low[1] * cell};
}

OptionTable option_table(OccupancyOptions& options) {
    constexpr double kSure = 1e-6;
    constexpr double kEven = 0.001; // nearer to a half would round to no step at all
    return {
        OptionInfo("hit", &options.hit,
                   "Probability of occupancy when one frame calls a cell occupied")
            .range(0.5 + kEven, 1 - kSure),
        OptionInfo("miss", &options.miss,
                   "Probability of occupancy when one frame calls a cell free")
            .range(kSure, 0.5 - kEven),
        OptionInfo("min_probability", &options.min_probability, "Belief stays above this")
            .range(kSure, 0.5 - kEven),
        OptionInfo("max_probability", &options.max_probability, "Belief stays below this")
            .range(0.5 + kEven, 1 - kSure),
    };
}

struct OccupancyMap::Body {
    MapExtent extent;
    OccupancyOptions options;
    Image<std::int16_t> beliefs;
    std::optional<Floor> floor = {};

    /// Gives the map another size, and an origin so many cells from the old one.
    void reframe(Queue& queue, double right, double up, Size size) {
        if (right == 0 && up == 0 && size == extent.size) {
            return;
        }
        const auto moved = queue.image<std::int16_t>(size);
        queue.fill(moved, 0);
        // The new top-left corner in the old picture, and the part that both hold.
        const double top = extent.size.height - up - size.height;
        const auto [x, width] =
            cells_around(right + size.width / 2.0, size.width / 2.0, extent.size.width);
        const auto [y, height] =
            cells_around(top + size.height / 2.0, size.height / 2.0, extent.size.height);
        if (width > 0 && height > 0) {
            const Rect to{static_cast<int>(x - right), static_cast<int>(y - top), width, height};
            queue.copy(beliefs.view().region({x, y, width, height}), moved.view().region(to));
        }
        const auto [origin_x, origin_y] = in_world(extent, right, up);
        extent = {size, extent.cell_size, origin_x, origin_y, extent.yaw};
        beliefs = moved;
    }
};

OccupancyMap::OccupancyMap(Queue& queue, const MapExtent& extent, const OccupancyOptions& options) {
    constexpr std::string_view kOperation = "OccupancyMap";
    require_positive(kOperation, "cell_size", extent.cell_size);
    require(std::isfinite(extent.origin_x) && std::isfinite(extent.origin_y) &&
                std::isfinite(extent.yaw),
            kOperation, "the origin is not finite");
    check_cell_count(kOperation, extent.size.width, extent.size.height);
    check_options(kOperation, options);
    body_ = std::make_unique<Body>(Body{extent, options, queue.image<std::int16_t>(extent.size)});
    queue.fill(body_->beliefs, 0);
}

OccupancyMap::~OccupancyMap() = default;
OccupancyMap::OccupancyMap(OccupancyMap&& other) noexcept = default;
OccupancyMap& OccupancyMap::operator=(OccupancyMap&& other) noexcept = default;

const MapExtent& OccupancyMap::extent() const {
    return body_->extent;
}

void OccupancyMap::integrate(Queue& queue, const FreeSpace& frame, const Pose& pose) {
    constexpr std::string_view kOperation = "OccupancyMap::integrate";
    const MapExtent& map = body_->extent;
    check_pose(kOperation, pose);
    require(frame.ground.size() == 1 && frame.map.size() == frame.extent.size, kOperation,
            "the frame is not a result of free_space");
    const double cell_ratio = map.cell_size / frame.extent.cell_size;
    require_between(kOperation, "the map's cell_size over the frame's", cell_ratio, 0,
                    kMaxCellRatio);

    // In cells from the map's top-left corner.
    const auto [column, up] = in_cells(map, pose.translation[0], pose.translation[1]);
    const double row = map.size.height - up;
    const double radius = reach(frame.extent) / map.cell_size;

    FusionSettings settings{};
    std::tie(settings.first_x, settings.width) = cells_around(column, radius, map.size.width);
    std::tie(settings.first_y, settings.height) = cells_around(row, radius, map.size.height);
    settings.camera_x = static_cast<float>((column - settings.first_x) * map.cell_size);
    settings.camera_y = static_cast<float>((settings.first_y - row) * map.cell_size);
    settings.cell_size = static_cast<float>(map.cell_size);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const MapExtent turn{{}, 1, 0, 0, map.yaw};
        const auto [x, y] = in_cells(turn, pose.rotation[axis], pose.rotation[3 + axis]);
        settings.rotation[axis] = static_cast<float>(x);
        settings.rotation[3 + axis] = static_cast<float>(y);
        settings.rotation[6 + axis] = static_cast<float>(pose.rotation[6 + axis]);
    }
    settings.frame_width = frame.map.width();
    settings.frame_height = frame.map.height();
    settings.frame_cells_per_metre = static_cast<float>(1 / frame.extent.cell_size);
    settings.frame_back = static_cast<float>(-frame.extent.origin_x / frame.extent.cell_size);
    settings.frame_left =
        static_cast<float>(frame.extent.origin_y / frame.extent.cell_size + frame.map.height());
    // Samples half a frame's cell apart meet every one of its cells, however it is turned.
    settings.samples = static_cast<int>(std::ceil(2 * cell_ratio));
    settings.hit = belief(body_->options.hit);
    settings.miss = belief(body_->options.miss);
    settings.least = belief(body_->options.min_probability);
    settings.greatest = belief(body_->options.max_probability);
    Program(queue, kProgram)
        .launch("integrate_frame", items(settings.width, settings.height), frame.ground, frame.map,
                settings, body_->beliefs);
}

FreeSpace OccupancyMap::observe(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                                const Pose& pose, const FreeSpaceOptions& options,
                                FreeSpace reuse) {
    check_pose("OccupancyMap::observe", pose);
    FreeSpace frame =
        space_over_floor(queue, depth, camera, pose, options, body_->floor, std::move(reuse));
    integrate(queue, frame, pose);
    return frame;
}

const std::optional<Floor>& OccupancyMap::floor() const {
    return body_->floor;
}

void OccupancyMap::set_floor(const std::optional<Floor>& floor) {
    if (floor) {
        constexpr double kTolerance = 0.01;
        const auto& [point, up, height] = *floor;
        require(std::isfinite(point[0] + point[1] + point[2] + height) &&
                    std::abs(std::hypot(up[0], up[1], up[2]) - 1) < kTolerance,
                "OccupancyMap::set_floor", "the floor is not finite, or its up is not of length 1");
    }
    body_->floor = floor;
}

void OccupancyMap::center_on(Queue& queue, const Pose& pose, std::optional<Size> size) {
    constexpr std::string_view kOperation = "OccupancyMap::center_on";
    const auto [width, height] = size.value_or(extent().size);
    check_pose(kOperation, pose);
    check_cell_count(kOperation, width, height);
    const auto [right, up] = in_cells(extent(), pose.translation[0], pose.translation[1]);
    body_->reframe(queue, std::round(right - width / 2.0), std::round(up - height / 2.0),
                   {width, height});
}

void OccupancyMap::cover(Queue& queue, const MapExtent& area) {
    constexpr std::string_view kOperation = "OccupancyMap::cover";
    constexpr double kRoundingSlack = 1e-6;
    std::array<double, 2> low{0, 0};
    std::array<double, 2> high{1.0 * extent().size.width, 1.0 * extent().size.height};
    for (const int corner : {0, 1, 2, 3}) {
        const auto [x, y] = in_world(area, corner % 2 == 0 ? 0 : area.size.width,
                                     corner < 2 ? 0 : area.size.height);
        require(std::isfinite(x + y), kOperation, "the area is not finite");
        const std::array<double, 2> cell = in_cells(extent(), x, y);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            low[axis] = std::min(low[axis], std::floor(cell[axis] + kRoundingSlack));
            high[axis] = std::max(high[axis], std::ceil(cell[axis] - kRoundingSlack));
        }
    }
    check_cell_count(kOperation, high[0] - low[0], high[1] - low[1]);
    body_->reframe(queue, low[0], low[1],
                   {static_cast<int>(high[0] - low[0]), static_cast<int>(high[1] - low[1])});
}

Image<std::uint8_t> OccupancyMap::states(Queue& queue, Image<std::uint8_t> reuse) const {
    const Size size = body_->extent.size;
    reuse_or_allocate(queue, reuse, size);
    Program(queue, kProgram).launch("read_states", items(size), body_->beliefs, size, reuse);
    return reuse;
}

Image<float> OccupancyMap::log_odds(Queue& queue, Image<float> reuse) const {
    const Size size = body_->extent.size;
    reuse_or_allocate(queue, reuse, size);
    Program(queue, kProgram)
        .launch("read_log_odds", items(size), body_->beliefs, size,
                static_cast<float>(1 / kStepsPerLogOdds), reuse);
    return reuse;
}

void OccupancyMap::set_log_odds(Queue& queue, const ImageView<float>& log_odds) {
    const Size size = body_->extent.size;
    require_same_size("OccupancyMap::set_log_odds", "log_odds", log_odds.size(), "the map", size);
    Program(queue, kProgram)
        .launch("write_log_odds", items(size), log_odds, size, static_cast<float>(kStepsPerLogOdds),
                belief(body_->options.min_probability), belief(body_->options.max_probability),
                body_->beliefs);
}

} // namespace ocellus
