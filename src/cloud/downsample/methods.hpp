// The two ways to thin a cloud. Each fills its own fields of `result`.
#pragma once

#include "cloud/octree/host_points.hpp"

#include <ocellus/downsample.hpp>

namespace ocellus::detail {

constexpr std::string_view kDownsample = "downsample";

void average_voxels(Queue& queue, const PointsView& view, double voxel, Downsampled& result);

/// Uploads doubles relative to `origin`, which it sets to a corner of a voxel. Rounding to float
/// moves no point out of its voxel.
Buffer<Float3> upload_within_voxels(Queue& queue, const HostPoints& points, double voxel,
                                    Coordinates& origin);

void sample_farthest(Queue& queue, const PointsView& view, const DownsampleOptions& options,
                     Downsampled& result);

} // namespace ocellus::detail
