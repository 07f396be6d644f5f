#pragma once

// The operations on clouds, done the plain way.

#include "scenes/clouds.hpp"

#include <ocellus/freespace.hpp>

namespace ocellus::scenes {

using Doubles = std::vector<std::array<double, 3>>;

Doubles to_doubles(const Points& points, const std::array<double, 3>& shift = {});

struct VoxelMeans {
    Doubles means;
    std::vector<std::int32_t> voxels;
};
VoxelMeans plain_voxel_means(const Doubles& points, double voxel);

/// Stops when no finite point is left.
std::vector<std::int32_t> plain_farthest(const Points& points, std::size_t count);

/// Grows one cluster after the other from its lowest core point, as scikit-learn does.
std::vector<std::int32_t> plain_dbscan(const Points& points, float radius, int min_points,
                                       int min_size = 1);

/// How far two poses differ.
struct PoseError {
    double degrees;
    double distance;
};
PoseError pose_error(const Pose& found, const Pose& truth);

} // namespace ocellus::scenes
