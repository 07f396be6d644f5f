#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/engine/common_options.hpp"
#include "cli/options.hpp"

namespace ocellus::cli {

struct Input {
    std::filesystem::path file;
    std::filesystem::path branch; ///< Its subfolder of the folder that it was found in.
    std::filesystem::path name;   ///< NAME, with the subfolder of DIR that its outputs go to.
    std::size_t index = 0;

    /// `name`, with the number of a video's frame.
    std::filesystem::path name_of(std::optional<std::size_t> frame) const;
};

/// The inputs of all shards, in order, each with a name of its own. Throws UsageError if there
/// are none.
std::vector<Input> gather_inputs(const Options& options, const CommonOptions& common);

/// "_000012" for frame 12 of a video, and nothing for a still.
std::string frame_suffix(std::optional<std::size_t> frame);

/// The path with the links among its folders resolved: one for all ways to name a folder's entry.
std::filesystem::path resolved(const std::filesystem::path& file);

} // namespace ocellus::cli
