#include "scenes/freespace.hpp"

#include "scenes/angles.hpp"
#include "scenes/image_checks.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>

namespace ocellus::scenes {
namespace {

constexpr double kRobotHeight = 0.3;
constexpr double kRobotBaseline = 0.075;
constexpr double kKittiScale = 256;

/// The camera's right, down and forward in the world.
std::array<Vec3, 3> axes_of(const Viewpoint& viewpoint) {
    const double yaw = viewpoint.yaw * kDegree;
    const double pitch = viewpoint.pitch * kDegree;
    const double roll = viewpoint.roll * kDegree;
    const Vec3 heading{std::cos(yaw), std::sin(yaw), 0};
    const Vec3 level_right{std::sin(yaw), -std::cos(yaw), 0};
    const Vec3 forward = heading * std::cos(pitch) - Vec3{0, 0, std::sin(pitch)};
    const Vec3 level_down = heading * -std::sin(pitch) - Vec3{0, 0, std::cos(pitch)};
    return {level_right * std::cos(roll) + level_down * std::sin(roll),
            level_down * std::cos(roll) - level_right * std::sin(roll), forward};
}

Rig make_rig(Viewpoint viewpoint, double height, double pitch, double roll) {
    viewpoint.position = {0, 0, height};
    viewpoint.pitch = pitch;
    viewpoint.roll = roll;
    viewpoint.yaw = 0;
    return {viewpoint, kStreetBaseline, FreeSpaceOptions::road()};
}

} // namespace

Rig car_rig(double pitch, double roll, Size size) {
    const Viewpoint viewpoint = street_viewpoint(size);
    return make_rig(viewpoint, viewpoint.position.z, pitch, roll);
}

Rig robot_rig(double pitch, double roll, Size size) {
    Rig rig = make_rig(room_viewpoint(size), kRobotHeight, pitch, roll);
    rig.baseline = kRobotBaseline;
    rig.options = FreeSpaceOptions::indoor();
    return rig;
}

HostImage<float> noisy_depth(const Scene& scene, const Rig& rig, unsigned seed) {
    return add_noise(render(scene, rig.viewpoint).depth, stereo_noise(rig.stereo()), seed);
}

HostImage<std::uint16_t> noisy_disparity(const Scene& scene, const Rig& rig, unsigned seed) {
    return to_16_bit(to_disparity(noisy_depth(scene, rig, seed), rig.stereo()), kKittiScale);
}

std::array<double, 2> pixel_of(const Viewpoint& viewpoint, Vec3 point) {
    const std::array<Vec3, 3> axes = axes_of(viewpoint);
    const Vec3 offset = point - viewpoint.position;
    return project(viewpoint.camera, dot(axes[0], offset), dot(axes[1], offset),
                   dot(axes[2], offset));
}

Pose pose_of(const Viewpoint& viewpoint) {
    const auto [right, down, forward] = axes_of(viewpoint);
    return {{right.x, down.x, forward.x, right.y, down.y, forward.y, right.z, down.z, forward.z},
            {viewpoint.position.x, viewpoint.position.y, viewpoint.position.z}};
}

std::uint8_t state_at(const HostView<std::uint8_t>& map, const MapExtent& extent, double x,
                      double y) {
    const auto column = static_cast<int>(std::floor((x - extent.origin_x) / extent.cell_size));
    const auto from_bottom = static_cast<int>(std::floor((y - extent.origin_y) / extent.cell_size));
    if (column < 0 || column >= map.width() || from_bottom < 0 || from_bottom >= map.height()) {
        throw std::out_of_range("the place is not on the map");
    }
    return map(column, map.height() - 1 - from_bottom);
}

std::vector<Vec3> cells_with(const HostView<std::uint8_t>& map, const MapExtent& extent,
                             std::uint8_t state) {
    std::vector<Vec3> cells;
    for_each_pixel(map.size(), [&](int column, int row) {
        if (map(column, row) == state) {
            cells.push_back({extent.origin_x + (column + 0.5) * extent.cell_size,
                             extent.origin_y + (map.height() - row - 0.5) * extent.cell_size, 0});
        }
    });
    return cells;
}

HostFreeSpace::HostFreeSpace(Queue& queue, const FreeSpace& result)
    : ground(queue.download(result.ground).at(0)), mask(queue.download(result.mask)),
      free(queue.download(result.free)), polar(queue.download(result.polar)),
      map(queue.download(result.map)), evidence(queue.download(result.evidence)),
      stixels(queue.download(result.stixels)), extent(result.extent) {}

int HostFreeSpace::columns_ending(StixelEnding ending) const {
    return static_cast<int>(
        std::count_if(stixels.begin(), stixels.end(),
                      [&](const Stixel& stixel) { return stixel.ending == ending; }));
}

bool HostFreeSpace::same_as(const HostFreeSpace& other) const {
    const auto fields = [](const Stixel& s) {
        return std::tuple(s.ending, s.near_row, s.far_row, s.foot_row, s.top_row, s.near_range,
                          s.free_range, s.x, s.y, s.height);
    };
    return ground.status == other.ground.status &&
           ground.camera.height == other.ground.camera.height && same_bits(mask, other.mask) &&
           same_bits(free, other.free) && same_bits(evidence, other.evidence) &&
           same_bits(polar, other.polar) && same_bits(map, other.map) &&
           std::equal(stixels.begin(), stixels.end(), other.stixels.begin(), other.stixels.end(),
                      [&](const Stixel& a, const Stixel& b) { return fields(a) == fields(b); });
}

HostFreeSpace observe(Queue& queue, const HostImage<std::uint16_t>& disparity, const Rig& rig) {
    const auto map = queue.upload(disparity);
    const DepthView view(map, DepthEncoding::disparity(rig.stereo()));
    return {queue, free_space(queue, view, rig.viewpoint.camera, rig.options)};
}

HostFreeSpace observe(Queue& queue, const HostImage<float>& depth, const Rig& rig) {
    const auto map = queue.upload(depth);
    return {queue, free_space(queue, map, rig.viewpoint.camera, rig.options)};
}

} // namespace ocellus::scenes
