#pragma once

#include "runtime/disk_cache.hpp"

namespace ocellus::detail {

/// POCL's own cache of programs. POCL trusts it: a file that was cut short ends the process, and a
/// full disk fails a build without a cause. So it is looked after before POCL reads it.
class PoclCache {
public:
    /// With an empty `directory` it does nothing.
    explicit PoclCache(std::filesystem::path directory = {}) : directory_(std::move(directory)) {}

    /// Says where the programs lie that POCL has built or loaded since `start`. Never empty.
    DiskCache::Binary note_of_programs_used_since(std::filesystem::file_time_type start) const;

    /// Removes the damaged files of the programs in `note`, which POCL then makes again. If the
    /// note locates none, it goes through the whole cache, once, and returns false. Throws
    /// DeviceError for a damaged file that cannot be removed.
    bool remove_damaged_files(const DiskCache::Binary& note);

    /// Throws DeviceError if there is too little space to compile in.
    void require_room() const;

    /// For the message of a failed build: a line on what may be wrong here, and the remedy.
    std::string likely_fault() const;

private:
    std::vector<std::filesystem::path> programs() const;
    void remove_damaged_files_of(const std::filesystem::path& program) const;

    std::filesystem::path directory_;
    bool is_all_checked_ = false;
};

} // namespace ocellus::detail
