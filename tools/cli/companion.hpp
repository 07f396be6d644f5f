// Options that name a second file for each input: --depth, --color, --mask, --queries, --camera.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace ocellus::cli {

class Catalog;

/// One file for all inputs, or a folder whose files pair with them by name or by time.
class Companion {
public:
    Option& declare(Options& options, const std::string& name, FileKind kind, std::string help);

    bool given() const { return !sources_.empty(); }

    /// The file or folder, as it was given.
    const std::filesystem::path& path() const { return sources_.at(0).path; }

    /// The job's file. Throws a FileError if the folder has none for it, or several.
    std::filesystem::path file_for(const Job& job) const;

    // The rest is for the engine and CameraOption.

    FileKind kind() const { return kind_; }
    /// Lists the folders. Throws UsageError if a path does not exist.
    void open(bool recursive);
    /// One file for each use of the option.
    std::vector<std::filesystem::path> files_for(const Input& input,
                                                 std::optional<std::size_t> frame) const;
    /// Whether a file found in an input folder plays this option's role, and so is no input.
    bool claims(const std::filesystem::path& file, const std::filesystem::path& input_folder) const;

private:
    struct Source {
        std::filesystem::path path;
        std::shared_ptr<const Catalog> folder;
    };

    std::string name_;
    FileKind kind_ = FileKind::Picture;
    std::vector<Source> sources_;
};

} // namespace ocellus::cli
