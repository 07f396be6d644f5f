// What the libFuzzer targets share. Whatever the bytes, a reader must throw FileError or return
// something that keeps its header's promises.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace ocellus::fuzz {

using Path = std::filesystem::path;

struct Target {
    std::string_view name; ///< As in seeds.py and OCELLUS_FUZZ_TARGET.
    const char* file;      ///< Where the input is written; cloud readers go by its extension.
    void (*read)(const Path&);
};

std::vector<Target> library_targets();
std::vector<Target> command_targets();

/// Aborts, which libFuzzer reports, unless the promise holds.
void expect(bool holds, const char* promise);

void write(const Path& file, std::string_view bytes);

} // namespace ocellus::fuzz
