#pragma once

// Thinning a point cloud: to the mean of each voxel, or to the points that lie farthest apart.

#include <ocellus/octree.hpp>

namespace ocellus {

/// Set either `voxel` or `farthest`.
struct DownsampleOptions {
    /// The side of a voxel. A point lies in the voxel floor(p / voxel), as doubles give it.
    double voxel = 0;
    /// How many points to pick. The first is the first finite point, and each next one the farthest
    /// from all before it. The lower index wins a tie, and no point is picked twice.
    int farthest = 0;
    /// With `farthest`: the points are this many clouds of one size, one after the other.
    int clouds = 1;
};
OCELLUS_API OptionTable option_table(DownsampleOptions& options);

struct Downsampled {
    /// Relative to `origin`. Voxels come in the order of their x, then y, then z.
    Buffer<Float3> points;
    /// Zero, unless the input was doubles.
    std::array<double, 3> origin{};
    /// With `voxel`: for each input point, which of `points` it went into; -1 if it is not finite.
    Buffer<std::int32_t> voxels;
    /// With `farthest`: for each of `points`, its index in its own cloud. A single cloud with too
    /// few finite points gives them all. In a batch, its row is padded with -1 and NaN.
    Buffer<std::int32_t> indices;
};

/// Waits. Refuses a voxel so small that the cloud is more than 2^21 of them wide.
OCELLUS_API Downsampled downsample(Queue& queue, const PointsView& points,
                                   const DownsampleOptions& options, Downsampled reuse = {});
OCELLUS_API Downsampled downsample(Queue& queue, const HostPoints& points,
                                   const DownsampleOptions& options, Downsampled reuse = {});

} // namespace ocellus
