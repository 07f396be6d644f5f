#include "cli/engine/arguments.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/companion.hpp"
#include "cli/picture_range.hpp"
#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

constexpr int kHelpColumn = 32;
constexpr int kMaxThreads = 1024;

void declare_shard(Options& options, CommonOptions& common) {
    Option& shard = options.list.emplace_back();
    shard.names = "--shard";
    shard.help = "Only every Nth input, from I (0-based)";
    shard.value_name = "I/N";
    shard.assign = [&shard, &common](std::string text) {
        std::replace(text.begin(), text.end(), '/', ',');
        const std::vector<double> numbers = shard.numbers(text, 2, true);
        if (numbers[0] >= numbers[1]) {
            throw UsageError("I counts from 0, so it must be less than N");
        }
        common.sharded = true;
        common.shard_index = static_cast<std::size_t>(numbers[0]);
        common.shard_count = static_cast<std::size_t>(numbers[1]);
    };
    shard.range(0, std::numeric_limits<int>::max());
}

bool reads_pictures(const Options& options) {
    const auto takes_photos = [](FileKind kind) { return has_kind("photo.jpg", kind); };
    return (options.input_kind && takes_photos(*options.input_kind)) ||
           std::any_of(options.companions.begin(), options.companions.end(),
                       [&](const Companion* companion) {
                           return companion->kind() != FileKind::Mask &&
                                  takes_photos(companion->kind());
                       });
}

void declare_range(Options& options) {
    constexpr double kGreatestValue = 1e30;
    const bool is_for_masks = options.input_kind == FileKind::Mask;
    Option& range = options.list.emplace_back();
    range.names = "--range";
    range.help = is_for_masks
                     ? "The values that are black and white; black counts as zero"
                     : "The values that are black and white; else told from each picture's";
    range.value_name = "LOW,HIGH";
    range.list_length = 2;
    range.assign = [&range, is_for_masks](const std::string& text) {
        const std::vector<double> values = range.numbers(text, 2, false);
        if (!std::isnormal(static_cast<float>(values[1] - values[0]))) {
            throw UsageError("LOW and HIGH must differ");
        }
        given_range() = {ValueRange{values[0], values[1]}, is_for_masks};
    };
    range.range(-kGreatestValue, kGreatestValue);
}

void declare_common(Options& options, CommonOptions& common, bool takes_files) {
    options
        .add("--device", common.device,
             "An index, gpu, cpu or part of a name; see 'ocellus devices'")
        .shown_as("SPEC");
    if (!takes_files) {
        return;
    }
    options.add("-o,--output", common.output, "The folder to write to").shown_as("DIR").required();
    options.add("-r,--recursive", common.recursive, "Descend into folders, and mirror the tree");
    options.add("--no-preview", common.no_preview, "Write no preview pictures");
    options.add("--skip-existing", common.skip_existing, "Resume: leave finished inputs alone");
    declare_shard(options, common);
    options.add("--threads", common.threads, "Files in work at once (default: cores + 2)")
        .range(1, kMaxThreads);
    options.add("--profile", common.profile, "Print the time per stage");
    options.add("-q,--quiet", common.quiet, "No progress bar and no summary");
}

std::string help_of(const Option& option) {
    const std::optional<double> number = parse_number(option.default_text);
    const bool has_default = !option.default_text.empty() &&
                             (option.list_length > 1 || !number || option.allows(*number));
    return option.help + (has_default ? " (default: " + option.default_text + ")" : "");
}

CLI::Option* add_to_parser(CLI::App& parser, Option& option) {
    if (option.value_name.empty()) {
        const auto set = [&option] {
            option.is_given = true;
            option.assign({});
        };
        return parser.add_flag_callback(option.names, set, option.help);
    }
    const auto assign = [&option](const CLI::results_t& values) {
        try {
            if (values.size() > option.max_uses) {
                throw UsageError("is given too many times");
            }
            option.is_given = true;
            std::for_each(values.begin(), values.end(), option.assign);
        } catch (const UsageError& error) {
            throw UsageError(option.names.substr(option.names.rfind(',') + 1) + ": " +
                             error.what());
        }
        return true;
    };
    return parser.add_option(option.names, CLI::callback_t(assign), help_of(option))
        ->type_name(option.value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->required(option.is_required);
}

void add_to_parser(CLI::App& parser, Options& options, const std::string& group) {
    std::vector<CLI::Option*> added;
    added.reserve(options.list.size());
    for (Option& option : options.list) {
        added.push_back(add_to_parser(parser, option)->group(group));
    }
    for (std::size_t i = 0; i < added.size(); ++i) {
        for (const std::string& other : options.list[i].excluded) {
            added[i]->excludes(other);
        }
        for (const std::string& other : options.list[i].needed) {
            added[i]->needs(other);
        }
    }
}

std::string outputs_help(const Options& options) {
    std::ostringstream text;
    const auto line = [&](const std::string& name, const std::string& help) {
        text << "\n  " << std::left << std::setw(kHelpColumn - 3) << name << ' ' << help;
    };
    text << "Writes to DIR:";
    for (const Output& output : options.outputs) {
        line("NAME." + output.name, output.help);
    }
    if (options.previews_each_input) {
        line("NAME.preview.jpg", "a picture for people");
    }
    for (const Output& output : options.joint_outputs) {
        line(output.name, output.help);
    }
    return text.str();
}

// Lets "--viewpoint 0 0 1" stand for "--viewpoint 0,0,1".
void join_number_lists(std::vector<std::string>& arguments, const Options& options) {
    const auto is_number = [](const std::string& text) {
        return text.find(',') == std::string::npos && parse_number(text).has_value();
    };
    for (const Option& option : options.list) {
        const auto name = std::find(arguments.begin(), arguments.end(), option.names);
        auto length = static_cast<std::ptrdiff_t>(option.list_length);
        while (length < static_cast<std::ptrdiff_t>(option.longest_list) &&
               arguments.end() - name > length + 1 && is_number(name[length + 1])) {
            ++length;
        }
        if (arguments.end() - name > length &&
            std::all_of(name + 1, name + 1 + length, is_number)) {
            for (auto item = name + 2; item != name + 1 + length; ++item) {
                name[1] += ',' + *item;
            }
            arguments.erase(name + 2, name + 1 + length);
        }
    }
}

std::unique_ptr<Invocation> parse_command(const CommandEntry& entry,
                                          std::vector<std::string> arguments) {
    auto invocation = std::make_unique<Invocation>();
    auto& [command, options, common] = *invocation;
    command = entry.create();
    if (command->read_own_arguments(arguments)) {
        return invocation;
    }
    command->declare(options);
    common.command = entry.name;
    Options shared;
    declare_common(shared, common, options.input_kind.has_value());
    if (reads_pictures(options)) {
        declare_range(options);
    }

    CLI::App parser(entry.summary, "ocellus " + common.command);
    parser.get_formatter()->column_width(kHelpColumn);
    std::vector<std::string> inputs;
    if (options.input_kind) {
        parser.add_option("INPUT", inputs, options.input_help + " (files or folders)")
            ->type_name("")
            ->required();
        parser.footer(outputs_help(options));
    }
    add_to_parser(parser, options, "Options");
    add_to_parser(parser, shared, "Common options");

    join_number_lists(arguments, options);
    std::reverse(arguments.begin(), arguments.end()); // as CLI11 wants them
    try {
        parser.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        std::cout << parser.help();
        return nullptr;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what() + ("; see 'ocellus " + common.command + " --help'"));
    }
    common.inputs.assign(inputs.begin(), inputs.end());
    return invocation;
}

std::string overview() {
    constexpr int kNameColumn = 14;
    std::map<std::string, const char*> summaries;
    for (const CommandEntry& entry : registered_commands()) {
        summaries[entry.name] = entry.summary;
    }
    std::ostringstream text;
    text << "Geometry from pictures, depth maps and point clouds, on any OpenCL device.\n\n"
            "Usage: ocellus COMMAND INPUT... -o DIR [options]\n\nCommands:\n";
    for (const auto& [name, summary] : summaries) {
        text << "  " << std::left << std::setw(kNameColumn) << name << summary << '\n';
    }
    text << "\n'ocellus COMMAND --help' lists a command's options and outputs.\n"
            "Exit status: 0 all done, 1 some inputs failed, 2 bad usage, 3 no usable device.";
    return text.str();
}

} // namespace

std::unique_ptr<Invocation> parse_arguments(const std::vector<std::string>& arguments) {
    std::vector<std::string> rest = arguments;
    // "--device SPEC" may come before the command, and "help COMMAND" is "COMMAND --help".
    if (rest.size() > 2 && rest[0] == "--device") {
        std::rotate(rest.begin(), rest.begin() + 2, rest.end());
    }
    if (rest.size() == 2 && rest[0] == "help") {
        rest = {rest[1], "--help"};
    }
    if (rest.empty()) {
        throw UsageError("a command is needed\n\n" + overview());
    }
    const std::string name = rest.front();
    rest.erase(rest.begin());

    if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
        std::cout << (name == "--version" ? std::string("ocellus ") + version() : overview())
                  << '\n';
        return nullptr;
    }
    for (const CommandEntry& entry : registered_commands()) {
        if (name == entry.name) {
            return parse_command(entry, rest);
        }
    }
    throw UsageError("'" + name + "' is not a command\n\n" + overview());
}

} // namespace ocellus::cli
