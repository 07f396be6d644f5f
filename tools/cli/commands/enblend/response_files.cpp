// A response file lists one name in each line, relative to itself. A line that starts with @ names
// another such file, and one with # is a comment, which may set a key for the lines after it.

#include "cli/commands/enblend/request.hpp"

#include <sstream>

#ifndef _WIN32
#include <glob.h>
#endif

#include "cli/files.hpp"
#include "cli/options.hpp"
#include "cli/text.hpp"
#include <ocellus/io/file.hpp>

namespace ocellus::cli::enblend {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestNesting = 16;
constexpr std::uint64_t kMostBytes = 16 << 20;

/// The pattern itself if nothing matches, so that it is reported as a missing file.
std::vector<fs::path> matches_of(const fs::path& pattern) {
#ifdef _WIN32
    return {pattern};
#else
    glob_t found{};
    if (glob(pattern.c_str(), GLOB_NOCHECK, nullptr, &found) != 0) {
        throw std::bad_alloc();
    }
    std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return files;
#endif
}

struct Settings {
    Selector selector;
    bool expands_wildcards = false;

    void obey(const fs::path& file, const std::string& comment) {
        const std::size_t colon = comment.find(':');
        if (colon == std::string::npos) {
            return;
        }
        const std::string key = to_lower(trim(comment.substr(0, colon)));
        const std::string value = to_lower(trim(comment.substr(colon + 1)));
        if (key == "layer-selector") {
            selector = selector_named(value);
        } else if (key == "glob" || key == "globbing" || key == "filename-globbing") {
            if (value != "literal" && value != "none" && value != "wildcard") {
                fail(file, key + ": " + value + " is not supported; literal and wildcard are");
            }
            expands_wildcards = value == "wildcard";
        }
    }
};

void add_listed(const fs::path& file, Selector selector, int depth, std::vector<Input>& inputs) {
    if (depth > kDeepestNesting) {
        fail(file, "is a response file that lists itself, or lies too deep in others");
    }
    std::string text = io::read_file(file, kMostBytes);
    if (text.find('\0') != std::string::npos) {
        fail(file, "is no response file: it is not text in UTF-8");
    }
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    text.erase(0, text.rfind(kByteOrderMark, 0) == 0 ? kByteOrderMark.size() : 0);

    Settings settings{selector};
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line) && inputs.size() <= kNoOwner;) {
        line = std::string(trim(line));
        if (line.empty()) {
            continue;
        }
        if (line[0] == '#') {
            settings.obey(file, line.substr(1));
        } else if (line[0] == '@') {
            add_listed(file.parent_path() / fs::u8path(trim(line.substr(1))), settings.selector,
                       depth + 1, inputs);
        } else {
            const fs::path name = file.parent_path() / fs::u8path(line);
            for (const fs::path& match :
                 settings.expands_wildcards ? matches_of(name) : std::vector{name}) {
                inputs.push_back({match, settings.selector});
            }
        }
    }
}

} // namespace

Selector selector_named(const std::string& name) {
    return static_cast<Selector>(word_number(
        {"all-layers", "first-layer", "last-layer", "largest-layer", "no-layer"}, name));
}

void add_inputs(const std::string& argument, Selector selector, std::vector<Input>& inputs) {
    if (argument.rfind('@', 0) == 0) {
        add_listed(trim(argument.substr(1)), selector, 0, inputs);
    } else {
        inputs.push_back({argument, selector});
    }
}

} // namespace ocellus::cli::enblend
