// Cameras on a car and on a robot, and free-space results on the host.
#pragma once

#include "scenes/scene.hpp"

#include <ocellus/freespace.hpp>

#include <vector>

namespace ocellus::scenes {

/// A stereo camera over the world's origin, and the preset that suits it.
struct Rig {
    Viewpoint viewpoint;
    double baseline = 0;
    FreeSpaceOptions options;

    StereoCamera stereo() const { return {viewpoint.camera, baseline, 0}; }
    /// How far a point at `range` moves when its disparity changes by a pixel.
    double disparity_step(double range) const {
        return range * range / (viewpoint.camera.fx * baseline);
    }
};

/// KITTI's camera, 1.65 m up.
Rig car_rig(double pitch = 0, double roll = 0, Size size = {1242, 375});
/// A Kinect's view from 0.3 m up.
Rig robot_rig(double pitch = 0, double roll = 0, Size size = {640, 480});

/// The scene's depth with a stereo matcher's noise, holes and 2% outliers.
HostImage<float> noisy_depth(const Scene& scene, const Rig& rig, unsigned seed = 1);
/// The same as 16-bit disparity in KITTI's encoding.
HostImage<std::uint16_t> noisy_disparity(const Scene& scene, const Rig& rig, unsigned seed = 1);

/// The pixel at which the viewpoint sees a point of the world.
std::array<double, 2> pixel_of(const Viewpoint& viewpoint, Vec3 point);
Pose pose_of(const Viewpoint& viewpoint);

/// The state of the cell of a top-down map that holds (x, y).
std::uint8_t state_at(const HostView<std::uint8_t>& map, const MapExtent& extent, double x,
                      double y);
/// The middles of the cells that have `state`.
std::vector<Vec3> cells_with(const HostView<std::uint8_t>& map, const MapExtent& extent,
                             std::uint8_t state);

struct HostFreeSpace {
    HostFreeSpace(Queue& queue, const FreeSpace& result);

    std::uint8_t state_at(double x, double y) const { return scenes::state_at(map, extent, x, y); }
    std::vector<Vec3> cells_with(std::uint8_t state) const {
        return scenes::cells_with(map, extent, state);
    }
    int columns_ending(StixelEnding ending) const;
    /// Masks, grids and stixels are equal bit for bit.
    bool same_as(const HostFreeSpace& other) const;

    Ground ground;
    HostImage<std::uint8_t> mask, free, polar, map;
    HostImage<ObstacleEvidence> evidence;
    std::vector<Stixel> stixels;
    MapExtent extent;
};

/// Runs `free_space` on disparity in KITTI's encoding, or on depth in metres.
HostFreeSpace observe(Queue& queue, const HostImage<std::uint16_t>& disparity, const Rig& rig);
HostFreeSpace observe(Queue& queue, const HostImage<float>& depth, const Rig& rig);

} // namespace ocellus::scenes
