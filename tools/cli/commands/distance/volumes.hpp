// The part of `distance` that takes volumes, and pictures of labels.
#pragma once

#include "cli/volumes/options.hpp"

#include <ocellus/volume_distance.hpp>

namespace ocellus::cli {

struct VolumeDistanceRequest {
    VolumeDistanceOptions options;
    bool labels = false;
    bool squared = false;
    std::size_t memory_limit = 0;
    std::string distance_file; ///< What follows NAME.
};

/// Reads the job's input, and writes all its outputs.
void measure_volume(Job& job, const VolumeOptions& volumes, VolumeDistanceRequest request);

} // namespace ocellus::cli
