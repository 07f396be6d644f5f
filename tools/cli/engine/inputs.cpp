#include "cli/engine/inputs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cli/companion.hpp"
#include "cli/engine/folder.hpp"
#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDigits = "0123456789";
constexpr std::size_t kFrameDigits = 6;

// Pads every number with zeros, so that frame2 sorts before frame10.
std::string numeric_order_key(const fs::path& file) {
    constexpr std::size_t kPaddedDigits = 24;
    const std::string text = file.generic_u8string();
    std::string key;
    for (std::size_t i = 0; i < text.size();) {
        const std::size_t digits = std::min(text.find_first_not_of(kDigits, i), text.size()) - i;
        const bool fraction =
            i > 1 && text[i - 1] == '.' && text.find_last_of(kDigits, i - 1) == i - 2;
        if (digits > 0 && !fraction) {
            key.append(kPaddedDigits - std::min(digits, kPaddedDigits), '0');
        }
        key.append(text, i, std::max<std::size_t>(digits, 1));
        i += std::max<std::size_t>(digits, 1);
    }
    return key;
}

std::vector<Input> inputs_in(const fs::path& folder, const Options& options,
                             const CommonOptions& common) {
    std::vector<fs::path> files =
        list_folder(folder, options.input_kind.value(), common.recursive, common.output);
    if (options.further_input_kind) {
        const std::vector<fs::path> further =
            list_folder(folder, *options.further_input_kind, common.recursive, common.output);
        std::set<fs::path> all(files.begin(), files.end());
        all.insert(further.begin(), further.end());
        files.assign(all.begin(), all.end());
    }
    if (options.joins_inputs()) {
        std::stable_sort(files.begin(), files.end(), [](const fs::path& a, const fs::path& b) {
            return numeric_order_key(a) < numeric_order_key(b);
        });
    }
    std::vector<Input> inputs;
    std::vector<Input> earlier_outputs;
    for (const fs::path& relative : files) {
        const fs::path file = folder / relative;
        const auto claims = [&](const Companion* companion) {
            return companion->claims(file, folder);
        };
        if (is_preview(file) ||
            std::any_of(options.companions.begin(), options.companions.end(), claims)) {
            continue;
        }
        (is_earlier_output(file, options) ? earlier_outputs : inputs)
            .push_back({file, relative.parent_path(), {}, 0});
    }
    // A folder of nothing but outputs is one step of a chain.
    return inputs.empty() ? earlier_outputs : inputs;
}

// The inputs whose outputs would have the same names, even where the disk ignores letter case.
std::vector<std::vector<Input*>> clashes(std::vector<Input>& inputs) {
    const auto key_of = [](const Input& input) { return to_lower(input.name.generic_u8string()); };
    std::set<std::string> videos;
    for (const Input& input : inputs) {
        if (is_video(input.file)) {
            videos.insert(key_of(input));
        }
    }
    std::map<std::string, std::vector<Input*>> groups;
    for (Input& input : inputs) {
        const std::string key = key_of(input);
        const std::size_t mark = key.find_last_not_of(kDigits);
        const bool like_frame = mark != std::string::npos && key[mark] == '_' &&
                                key.size() - mark > kFrameDigits &&
                                videos.count(key.substr(0, mark)) != 0;
        groups[like_frame ? key.substr(0, mark) : key].push_back(&input);
    }
    std::vector<std::vector<Input*>> found;
    for (auto& [key, group] : groups) {
        if (group.size() > 1) {
            found.push_back(std::move(group));
        }
    }
    return found;
}

// The deepest folder that holds all of them.
fs::path common_folder(const std::vector<Input*>& group) {
    fs::path folder = resolved(group.front()->file).parent_path();
    for (const Input* input : group) {
        const fs::path file = resolved(input->file);
        while (std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first !=
                   folder.end() &&
               folder.has_relative_path()) {
            folder = folder.parent_path();
        }
    }
    return folder;
}

// NAME is the stem. Where that clashes it keeps the extension, and then its folders too.
void give_names(std::vector<Input>& inputs) {
    for (Input& input : inputs) {
        input.name = input.branch / stem_of(input.file);
    }
    // A longer name can clash in its turn: a.jpg beside a.png and a.jpg.bmp.
    for (bool renamed = true; renamed;) {
        renamed = false;
        for (const std::vector<Input*>& group : clashes(inputs)) {
            for (Input* input : group) {
                const fs::path longer = input->branch / input->file.filename();
                renamed = std::exchange(input->name, longer) != longer || renamed;
            }
        }
    }
    for (const std::vector<Input*>& group : clashes(inputs)) {
        const fs::path folder = common_folder(group);
        for (Input* input : group) {
            input->name = resolved(input->file).lexically_relative(folder);
        }
    }
    // What still clashes differs only in letter case, or has met another input's mirrored tree.
    for (const std::vector<Input*>& group : clashes(inputs)) {
        for (std::size_t i = 1; i < group.size(); ++i) {
            group[i]->name += '~' + std::to_string(i);
        }
    }
}

} // namespace

std::vector<Input> gather_inputs(const Options& options, const CommonOptions& common) {
    std::vector<Input> inputs;
    std::set<fs::path> seen;
    for (const fs::path& path : common.inputs) {
        std::error_code ignored;
        const std::vector<Input> found = fs::is_directory(path, ignored)
                                             ? inputs_in(path, options, common)
                                             : std::vector<Input>{{path, {}, {}, 0}};
        if (found.empty()) {
            note(path.u8string() + ": holds no " + plural_name(options.input_kind.value()) +
                 (common.recursive ? "" : " (-r looks in subfolders)"));
        }
        for (const Input& input : found) {
            if (!seen.insert(resolved(input.file)).second) {
                continue;
            }
            inputs.push_back(input);
            inputs.back().index = inputs.size() - 1;
        }
    }
    if (inputs.empty()) {
        throw UsageError("there is no input");
    }
    give_names(inputs);
    return inputs;
}

fs::path Input::name_of(std::optional<std::size_t> frame) const {
    return fs::path(name) += frame_suffix(frame);
}

std::string frame_suffix(std::optional<std::size_t> frame) {
    if (!frame) {
        return {};
    }
    const std::string number = std::to_string(*frame);
    return '_' + std::string(kFrameDigits - std::min(number.size(), kFrameDigits), '0') + number;
}

fs::path resolved(const fs::path& file) {
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(fs::absolute(file, error).parent_path(), error);
    return error ? file : folder / file.filename();
}

} // namespace ocellus::cli
