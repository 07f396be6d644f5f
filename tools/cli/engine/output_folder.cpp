#include "cli/engine/output_folder.hpp"

#include <algorithm>
#include <fstream>

#include "cli/companion.hpp"
#include "cli/engine/folder.hpp"
#include "cli/files.hpp"

namespace ocellus::cli {

namespace fs = std::filesystem;
namespace {

/// The rows below the header of the first CSV file among `outputs`; 0 if there is none.
std::size_t table_rows(const std::vector<fs::path>& outputs) {
    const auto table = std::find_if(outputs.begin(), outputs.end(), [](const fs::path& file) {
        return file.extension() == ".csv";
    });
    std::ifstream text(table != outputs.end() ? *table : fs::path());
    const auto lines = std::count(std::istreambuf_iterator<char>(text), {}, '\n');
    return lines > 0 ? static_cast<std::size_t>(lines - 1) : 0;
}

} // namespace

void OutputFolder::create() const {
    std::error_code error;
    fs::create_directories(common_->output, error);
    if (std::error_code ignored; !fs::is_directory(common_->output, ignored)) {
        throw UsageError(common_->output.u8string() +
                         ": cannot be made a folder: " + error.message());
    }
}

fs::path OutputFolder::named(fs::path name, const std::string& what) {
    return name += '.' + what;
}

fs::path OutputFolder::claim(const fs::path& name) const {
    fs::path output = common_->output / name;
    refuse_if_input(output);
    // If this fails, so does the writing, with a message.
    std::error_code ignored;
    if (name.has_parent_path()) {
        fs::create_directories(output.parent_path(), ignored);
    }
    return output;
}

void OutputFolder::check(const fs::path& name) const {
    for (const fs::path& output : outputs_for(name)) {
        refuse_if_input(output);
    }
}

bool OutputFolder::is_finished(const fs::path& name) const {
    std::vector<fs::path> outputs = outputs_for(name);
    for (const Output& output : options_->outputs) {
        const std::size_t star = output.name.find('*');
        const std::size_t count =
            output.is_on() && star != std::string::npos ? table_rows(outputs) : 0;
        for (std::size_t number = 1; number <= count; ++number) {
            const std::string what =
                std::string(output.name).replace(star, 1, std::to_string(number));
            outputs.push_back(common_->output / named(name, what));
        }
    }
    return std::all_of(outputs.begin(), outputs.end(), [](const fs::path& output) {
        std::error_code ignored;
        return fs::is_regular_file(output, ignored);
    });
}

std::vector<fs::path> OutputFolder::outputs_for(const fs::path& name) const {
    std::vector<fs::path> outputs;
    for (const Output& output : options_->outputs) {
        const bool numbered = output.name.find('*') != std::string::npos;
        if (output.is_on() && !numbered) {
            outputs.push_back(common_->output / named(name, output.name));
        }
    }
    if (options_->previews_each_input && !common_->no_preview) {
        outputs.push_back(common_->output / named(name, kPreviewName));
    }
    return outputs;
}

void OutputFolder::refuse_if_input(const fs::path& output) const {
    if (std::error_code ignored; !fs::exists(output, ignored)) {
        return;
    }
    std::call_once(listed_, [this] { list_read_files(); });
    if (read_files_.count(resolved(output)) != 0) {
        fail(output, "is an input, and would be overwritten; choose another output folder");
    }
}

void OutputFolder::list_read_files() const {
    const auto add = [this](const fs::path& file) {
        std::error_code ignored;
        read_files_.insert({resolved(file), fs::weakly_canonical(file, ignored)});
    };
    for (const Option& option : options_->list) {
        if (!option.given_file.empty()) {
            add(option.given_file);
        }
    }
    for (const Input& input : *inputs_) {
        add(input.file);
        for (const Companion* companion : options_->companions) {
            try {
                for (const fs::path& file : companion->files_for(input, std::nullopt)) {
                    add(file);
                }
            } catch (const FileError&) {
                continue; // That input reports it in its turn.
            }
        }
    }
}

} // namespace ocellus::cli
