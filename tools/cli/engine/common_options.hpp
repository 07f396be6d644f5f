#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace ocellus::cli {

/// The options that commands share.
struct CommonOptions {
    std::string command;
    std::string device;
    std::vector<std::filesystem::path> inputs;
    std::filesystem::path output;
    bool recursive = false;
    bool no_preview = false;
    bool skip_existing = false;
    bool profile = false;
    bool quiet = false;
    bool sharded = false;
    std::size_t shard_index = 0;
    std::size_t shard_count = 1;
    int threads = 0; ///< 0: as suits the machine.
};

} // namespace ocellus::cli
