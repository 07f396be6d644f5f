// What a folder holds, once the litter of operating systems and of earlier runs is set aside.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace ocellus::cli {

constexpr const char* kPreviewName = "preview.jpg";

/// The files of a kind, relative to `folder` and sorted. Hidden ones are left out, and so is the
/// subfolder `avoided`. Throws UsageError if a folder cannot be listed.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder, FileKind kind,
                                               bool recursive,
                                               const std::filesystem::path& avoided = {});

/// Whether a file's name is one that some command gives to an output.
bool has_output_name(const std::filesystem::path& file);

/// Whether a file was written by an earlier run. Where its name alone is not proof, because users'
/// own files have such names too, what lies beside it decides. `running` is the present command.
bool is_earlier_output(const std::filesystem::path& file, const Options& running);

bool is_preview(const std::filesystem::path& file);

} // namespace ocellus::cli
