// yaml-cpp parses. Before that, the text is mended where people's files stray from the standard:
// a parser refuses tabs and // comments, and silently reads [1,5, 2,5] as four numbers.
#include <algorithm>
#include <utility>

#include <yaml-cpp/yaml.h>

#include "io/calibration/syntax.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

constexpr auto kNotFound = std::string_view::npos;
// YAML's aliases let a few lines stand for an endless tree.
constexpr std::size_t kMaxExpandedBytes = std::size_t{32} << 20;

// A tab stands for one step of the indentation that the file's other lines have.
std::size_t indent_step(std::string_view text) {
    constexpr std::size_t kUsualStep = 4;
    constexpr std::size_t kWidestStep = 8;
    const std::size_t line = text.find("\n ");
    return line == kNotFound
               ? kUsualStep
               : std::min(text.find_first_not_of(' ', line + 1) - line - 1, kWidestStep);
}

// The length, with its quotes, of the string that `text` starts with, or of its first line.
std::size_t quoted_length(std::string_view text) {
    std::size_t i = 1;
    for (; i < text.size() && text[i] != '\n'; ++i) {
        if (text[i] == text[0]) {
            return i + 1;
        }
        i += text[i] == '\\' && text[0] == '"' ? 1 : 0;
    }
    return i;
}

// JSON spells an emoji as two escapes from \ud800 to \udfff, which YAML forbids. No value that
// counts has one, so each becomes the replacement character.
std::string without_surrogates(std::string_view quoted) {
    constexpr std::size_t kEscapeLength = 6;
    std::string text(quoted);
    for (std::size_t i = text.find('\\'); i != kNotFound; i = text.find('\\', i + 2)) {
        const std::string escape = to_lower(text.substr(i, kEscapeLength));
        if (escape.size() == kEscapeLength && starts_with(escape, "\\ud") && escape[3] >= '8') {
            text.replace(i, kEscapeLength, "\\ufffd");
        }
    }
    return text;
}

// Whether the colon at `at` is that of "Viewer.PointSize:2" or "data:[", which OpenCV reads.
bool lacks_space_after_name(std::string_view text, std::size_t at) {
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    if (!is_digit(next) && next != '-' && next != '[') {
        return false;
    }
    const std::size_t before = at == 0 ? kNotFound : text.find_last_of("\n:{\"'", at - 1);
    return before == kNotFound || text[before] == '\n';
}

// Undoes what editors and locales do to YAML and JSON, and drops OpenCV's "%YAML:1.0" line.
std::string standard_yaml(std::string_view text) {
    const std::size_t tab_width = indent_step(text);
    std::string yaml;
    std::size_t list_start = kNotFound;
    int open_lists = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const bool after_blank =
            i == 0 || text[i - 1] == '\n' || text[i - 1] == ' ' || text[i - 1] == '\t';
        const bool line_start = i == 0 || text[i - 1] == '\n';
        if ((after_blank && (c == '#' || text.substr(i, 2) == "//")) || (line_start && c == '%')) {
            i = std::min(text.find('\n', i), text.size()) - 1;
        } else if (c == '"' || (c == '\'' && after_blank)) {
            const std::string_view quoted = text.substr(i, quoted_length(text.substr(i)));
            yaml += without_surrogates(quoted);
            i += quoted.size() - 1;
        } else if (c == ':' && lacks_space_after_name(text, i)) {
            yaml += ": ";
        } else if (c == '\t') {
            yaml.append(tab_width, ' ');
        } else if (c == ',' && open_lists == 0 && i > 0 && is_digit(text[i - 1]) &&
                   i + 1 < text.size() && is_digit(text[i + 1])) {
            yaml += '.';
        } else if (c == ']' && list_start != kNotFound) {
            const std::string list = yaml.substr(list_start);
            yaml.resize(std::exchange(list_start, kNotFound));
            // [640,480] is two numbers, which without its brackets would pass for one.
            const bool is_pair = list.find(',') != kNotFound && parse_number(list);
            yaml += (is_pair ? std::string(trim(list)) : plain_numbers(list)) + ']';
            // The line breaks are kept, so that errors name the right line.
            yaml.append(std::count(list.begin(), list.end(), '\n'), '\n');
        } else {
            yaml += c;
            list_start = c == '[' ? yaml.size() : list_start;
        }
        open_lists += (c == '[' ? 1 : 0) - (c == ']' ? 1 : 0);
    }
    return yaml;
}

class YamlWalker {
public:
    explicit YamlWalker(const std::filesystem::path& file) : file_(file) {}

    // Returns the scalars of `node`, and files those of its named parts under their names.
    std::string walk(const YAML::Node& node, const std::string& name, std::size_t depth) {
        std::string scalars = node.IsScalar() ? node.Scalar() : "";
        bytes_ += 1 + name.size() + scalars.size();
        if (depth > kMaxDepth || bytes_ > kMaxExpandedBytes) {
            fail(file_, "is nested too deeply, or repeats too much, to be a calibration");
        }
        for (const auto& child : node) {
            if (node.IsSequence()) {
                scalars += walk(child, name, depth + 1) + ' ';
                continue;
            }
            const std::string child_name = nested_name(name, child.first.Scalar());
            std::string value = walk(child.second, child_name, depth + 1);
            if (!child.second.IsMap()) {
                entries.push_back({child_name, std::move(value)});
            }
        }
        return scalars;
    }

    Entries entries;

private:
    const std::filesystem::path& file_;
    std::size_t bytes_ = 0;
};

} // namespace

Entries read_yaml(const std::filesystem::path& file, std::string_view text) {
    YamlWalker walker(file);
    try {
        walker.walk(YAML::Load(standard_yaml(text)), "", 0);
    } catch (const YAML::Exception& error) {
        fail(file, "line " + std::to_string(error.mark.line + 1) +
                       ": not valid YAML or JSON: " + excerpt(error.msg));
    }
    return std::move(walker.entries);
}

} // namespace ocellus::io::detail
