#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/engine/inputs.hpp"

namespace ocellus::cli {

/// Where outputs go, and the promise that none replaces an input.
class OutputFolder {
public:
    /// The arguments must outlive it. `inputs` are those of all shards.
    OutputFolder(const Options& options, const CommonOptions& common,
                 const std::vector<Input>& inputs)
        : options_(&options), common_(&common), inputs_(&inputs) {}

    /// Throws UsageError if the folder cannot be made.
    void create() const;

    /// DIR/name, with its subfolder made. Throws FileError if that file is an input.
    std::filesystem::path claim(const std::filesystem::path& name) const;

    /// Throws FileError if any output for this NAME is an input, so that none gets written.
    void check(const std::filesystem::path& name) const;

    /// Whether all outputs for this NAME exist.
    bool is_finished(const std::filesystem::path& name) const;

    /// NAME.what
    static std::filesystem::path named(std::filesystem::path name, const std::string& what);

private:
    std::vector<std::filesystem::path> outputs_for(const std::filesystem::path& name) const;
    void refuse_if_input(const std::filesystem::path& output) const;
    void list_read_files() const;

    const Options* options_;
    const CommonOptions* common_;
    const std::vector<Input>* inputs_;
    mutable std::once_flag listed_;
    mutable std::set<std::filesystem::path> read_files_;
};

} // namespace ocellus::cli
