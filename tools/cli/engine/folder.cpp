#include "cli/engine/folder.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "cli/command.hpp"
#include "cli/engine/pairing.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& entry) {
    const std::string name = entry.filename().u8string();
    return name[0] == '.' || name == "__MACOSX" || name == "@eaDir" || name == "$RECYCLE.BIN";
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
    if (text.size() < suffix.size() || text.substr(text.size() - suffix.size()) != suffix) {
        return false;
    }
    text.remove_suffix(suffix.size());
    return true;
}

// The NAME of a file that is NAME.what, where a * in `what` stands for a number.
std::optional<std::string> name_before(const fs::path& file, std::string_view what) {
    const std::string whole = file.filename().u8string();
    std::string_view name = whole;
    if (const std::size_t star = what.find('*'); star != std::string_view::npos) {
        if (!remove_suffix(name, what.substr(star + 1))) {
            return std::nullopt;
        }
        const std::size_t length = name.find_last_not_of("0123456789") + 1;
        if (length == name.size()) {
            return std::nullopt;
        }
        name = name.substr(0, length);
        what = what.substr(0, star);
    }
    if (!remove_suffix(name, what) || !remove_suffix(name, ".")) {
        return std::nullopt;
    }
    return std::string(name);
}

// For each command, the outputs that it writes for an input.
const std::vector<std::vector<std::string>>& output_names() {
    static const auto names = [] {
        std::vector<std::vector<std::string>> all;
        for (const CommandEntry& entry : registered_commands()) {
            const std::unique_ptr<Command> command = entry.create();
            Options options;
            command->declare(options);
            all.emplace_back();
            for (const Output& output : options.outputs) {
                all.back().push_back(output.name);
            }
        }
        return all;
    }();
    return names;
}

bool is_present(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(file, ignored);
}

// A lone panorama.png may be a user's; beside another joint output it is ours.
bool is_joint_output(const fs::path& file, const Options& running) {
    const auto& outputs = running.joint_outputs;
    const auto named = [&](const Output& output) { return file.filename() == output.name; };
    return std::any_of(outputs.begin(), outputs.end(), named) &&
           std::any_of(outputs.begin(), outputs.end(), [&](const Output& other) {
               return !named(other) && is_present(file.parent_path() / other.name);
           });
}

} // namespace

std::vector<fs::path> list_folder(const fs::path& folder, FileKind kind, bool recursive,
                                  const fs::path& avoided) {
    std::vector<fs::path> files;
    std::error_code ignored;
    std::set<fs::path> seen{fs::canonical(folder, ignored), fs::weakly_canonical(avoided, ignored)};
    for (std::set<fs::path> pending{fs::path()}; !pending.empty();) {
        const fs::path branch = pending.extract(pending.begin()).value();
        std::error_code error;
        const fs::directory_iterator listing(folder / branch, error);
        if (error) {
            throw UsageError((folder / branch).u8string() +
                             ": cannot be listed: " + error.message());
        }
        for (const auto& entry : std::set<fs::directory_entry>(begin(listing), end(listing))) {
            const fs::path relative = branch / entry.path().filename();
            if (is_hidden(relative)) {
                continue;
            }
            if (!entry.is_directory(ignored)) {
                if (has_kind(relative, kind)) {
                    files.push_back(relative);
                }
            } else if (recursive && seen.insert(fs::canonical(entry.path(), ignored)).second) {
                pending.insert(relative);
            }
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

bool is_preview(const fs::path& file) {
    return name_before(file, kPreviewName).has_value();
}

bool has_output_name(const fs::path& file) {
    return std::any_of(output_names().begin(), output_names().end(), [&](const auto& names) {
        return std::any_of(names.begin(), names.end(), [&](const std::string& what) {
            return name_before(file, what).has_value();
        });
    });
}

bool is_earlier_output(const fs::path& file, const Options& running) {
    if (is_preview(file) || is_joint_output(file, running)) {
        return true;
    }
    if (!has_output_name(file)) {
        return false;
    }
    const bool ours =
        std::any_of(running.outputs.begin(), running.outputs.end(), [&](const Output& output) {
            return name_before(file, output.name).has_value();
        });
    if (ours || split_role(file.stem().u8string()).role == Role::None) {
        return true;
    }

    // NAME.depth.png or NAME.mask.png is ours only if the command that writes it left more.
    for (const std::vector<std::string>& names : output_names()) {
        for (const std::string& what : names) {
            const std::optional<std::string> name = name_before(file, what);
            const auto lies_beside = [&](const std::string& other) {
                return other != what &&
                       is_present(file.parent_path() / fs::u8path(*name + '.' + other));
            };
            if (name && std::any_of(names.begin(), names.end(), lies_beside)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace ocellus::cli
