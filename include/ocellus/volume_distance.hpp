#pragma once

// Exact Euclidean distances in a volume, or between the labels of a volume or an image.
// docs/methods/volume-distances.md describes the method. A side has at most 2^20 voxels.

#include <ocellus/option_table.hpp>
#include <ocellus/volume.hpp>

#include <cstdint>
#include <functional>
#include <limits>

namespace ocellus {

struct VolumeDistanceOptions {
    /// The greatest may be a million times the least.
    Spacing spacing;
    /// The sites are the voxels that are not zero. Not for labels.
    bool invert = false;
    /// A site is measured to the nearest voxel that is no site, and its distance is negative.
    bool signed_distance = false;
    /// Also give each voxel's nearest site.
    bool nearest = false;
    /// Longer distances are cut to this, and have no nearest site.
    double max_distance = std::numeric_limits<double>::infinity();
};
OCELLUS_API OptionTable option_table(VolumeDistanceOptions& options);

struct VolumeDistances {
    /// Infinite if there is no site. With a spacing of 1 it is the true distance, correctly
    /// rounded, up to 4096; otherwise it is within 3e-7 of itself.
    Volume<float> distance;
    /// The site as (z * height + y) * width + x, or -1. Among equally near sites it is the lowest.
    Volume<std::int32_t> nearest;
};

/// The distance from each voxel to the nearest site. The sites are the zero voxels of `mask`, as
/// in SciPy. An empty mask gives empty volumes. Does not wait.
OCELLUS_API VolumeDistances volume_distances(Queue& queue, const VolumeView<std::uint8_t>& mask,
                                             const VolumeDistanceOptions& options = {},
                                             VolumeDistances reuse = {});

/// The distance from each voxel of an object to the nearest voxel with another label. Label 0 is
/// no object: its voxels are sites, as in a mask. Does not wait.
OCELLUS_API VolumeDistances label_distances(Queue& queue, const VolumeView<std::int32_t>& labels,
                                            const VolumeDistanceOptions& options = {},
                                            VolumeDistances reuse = {});

/// Where the distances of a volume in host memory go, and how they get there.
struct HostVolumeDistances {
    /// Packed, with room for every voxel.
    float* distance = nullptr;
    /// Likewise, if the options ask for it. It needs fewer than 2^31 voxels.
    std::int32_t* nearest = nullptr;
    /// The device memory to stay within, in bytes; 0 means half of the device's.
    std::size_t memory_limit = 0;
    /// If the volume is cut into slabs: called after each with the share done, up to 1.
    std::function<void(double)> progress;
};

/// The same two for packed voxels in host memory, of any number. A volume that is too large for
/// the device goes through it in slabs, with the same result. They wait.
OCELLUS_API void volume_distances(Queue& queue, const std::uint8_t* mask, Size3 size,
                                  const VolumeDistanceOptions& options,
                                  const HostVolumeDistances& result);
OCELLUS_API void label_distances(Queue& queue, const std::int32_t* labels, Size3 size,
                                 const VolumeDistanceOptions& options,
                                 const HostVolumeDistances& result);

} // namespace ocellus
