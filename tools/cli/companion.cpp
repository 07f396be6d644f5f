#include "cli/companion.hpp"

#include <algorithm>

#include "cli/engine/folder.hpp"
#include "cli/engine/inputs.hpp"
#include "cli/engine/pairing.hpp"
#include "cli/files.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

// An option is named after its role.
Role role_of_option(const std::string& name) {
    return split_role(name.substr(name.find_first_not_of('-'))).role;
}

// Whether `folder` is one of those that lead from `top` down to `file`.
bool lies_between(const fs::path& folder, fs::path top, const fs::path& file) {
    for (const fs::path& step : file.lexically_relative(top).parent_path()) {
        top /= step;
        if (std::error_code ignored; fs::equivalent(folder, top, ignored)) {
            return true;
        }
    }
    return false;
}

} // namespace

Option& Companion::declare(Options& options, const std::string& name, FileKind kind,
                           std::string help) {
    name_ = name;
    kind_ = kind;
    options.companions.push_back(this);
    Option& option = options.list.emplace_back();
    option.names = name;
    option.help = std::move(help);
    option.value_name = "FILE|DIR";
    option.assign = [this](const std::string& text) { sources_.push_back({text, nullptr}); };
    return option;
}

void Companion::open(bool recursive) {
    for (Source& source : sources_) {
        const std::string subject = name_ + ": " + source.path.u8string();
        std::error_code ignored;
        if (!fs::exists(source.path, ignored)) {
            throw UsageError(subject + ": no such file or folder");
        }
        if (!fs::is_directory(source.path, ignored)) {
            continue;
        }
        const std::vector<fs::path> files = list_folder(source.path, kind_, recursive);
        if (files.empty()) {
            throw UsageError(subject + ": holds no " + plural_name(kind_));
        }
        source.folder = std::make_shared<Catalog>(source.path, files, role_of_option(name_));
    }
}

fs::path Companion::file_for(const Job& job) const {
    return files_for(job.input(), job.frame_number()).at(0);
}

std::vector<fs::path> Companion::files_for(const Input& input,
                                           std::optional<std::size_t> frame) const {
    const std::string stem = stem_of(input.file).u8string();
    std::vector<fs::path> files;
    for (const Source& source : sources_) {
        std::vector<fs::path> found{source.path};
        if (source.folder) {
            found = source.folder->find(stem + frame_suffix(frame), input.branch, input.file);
            if (found.empty() && frame) {
                found = source.folder->find(stem, input.branch, input.file);
            }
        }
        if (found.empty()) {
            const std::string in_time =
                ", or within " + number_text(Catalog::kMaxSecondsApart) + " s of it";
            fail(input.file, name_ + ": " + source.path.u8string() + " has no file of that name" +
                                 (timestamp_of(stem) ? in_time : ""));
        }
        if (found.size() > 1) {
            fail(input.file, name_ + ": both " + found[0].u8string() + " and " +
                                 found[1].u8string() + " pair with it");
        }
        files.push_back(found[0]);
    }
    return files;
}

bool Companion::claims(const fs::path& file, const fs::path& input_folder) const {
    const Role role = role_of_option(name_);
    return std::any_of(sources_.begin(), sources_.end(), [&](const Source& source) {
        std::error_code ignored;
        if (!source.folder) {
            return source.path.filename() == file.filename() &&
                   fs::equivalent(source.path, file, ignored);
        }
        if (!fs::equivalent(source.path, input_folder, ignored)) {
            return lies_between(source.path, input_folder, file);
        }
        return role != Role::None && split_role(file.stem().u8string()).role == role;
    });
}

} // namespace ocellus::cli
