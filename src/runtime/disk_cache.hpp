#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ocellus::detail {

/// Compiled programs on disk, one file for each. Any number of processes may share the folder.
/// Nothing here throws for a fault of the disk: a damaged entry is a miss, and one that cannot be
/// written is left out.
class DiskCache {
public:
    using Binary = std::vector<unsigned char>;

    /// With an empty `directory` the cache keeps nothing.
    explicit DiskCache(std::filesystem::path directory = {}) : directory_(std::move(directory)) {}

    /// OCELLUS_CACHE_DIR, else "ocellus" in the user's cache folder, else empty.
    static std::filesystem::path default_directory();
    /// A folder of ours that goes when POCL's own cache is deleted.
    static std::filesystem::path directory_within_pocl();

    bool enabled() const { return !directory_.empty(); }

    /// Empty on a miss. `key` is all that the binary depends on.
    Binary load(const std::string& key) const;
    void store(const std::string& key, const Binary& binary) const;

private:
    std::filesystem::path path_of(const std::string& key) const;

    std::filesystem::path directory_;
};

} // namespace ocellus::detail
