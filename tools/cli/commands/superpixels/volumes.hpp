// The part of `superpixels` that takes volumes, and pictures whose bands are data.
#pragma once

#include "cli/commands/superpixels/labels.hpp"
#include "cli/volumes/options.hpp"

#include <ocellus/supervoxels.hpp>

namespace ocellus::cli {

struct SupervoxelRequest {
    SupervoxelOptions options;
    bool all_channels = false;
    std::filesystem::path mask; ///< Empty: none.
    std::optional<LabelFormat> format;
};

/// Reads the job's input, and writes all its outputs.
void divide_volume(Job& job, const VolumeOptions& volumes, SupervoxelRequest request);

} // namespace ocellus::cli
