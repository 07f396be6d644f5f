#include "io/fields.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <yaml-cpp/yaml.h>

#include "io/input_file.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

using Entries = std::vector<Fields::Entry>;

constexpr auto kNotFound = std::string_view::npos;
// YAML's aliases let a few lines stand for an endless tree.
constexpr std::size_t kMaxDepth = 16;
constexpr std::size_t kMaxExpandedBytes = std::size_t{32} << 20;

// The numbers of a matrix are filed under the matrix's own name.
std::string nested_name(const std::string& parent, std::string_view name) {
    const std::string lower = to_lower(name);
    if (parent.empty()) {
        return lower;
    }
    return lower == "data" ? parent : parent + '.' + lower;
}

// The numbers of a list, with decimal points and ", " between them; other text is unchanged.
std::string plain_numbers(std::string_view list) {
    std::string text(list);
    // Without any decimal point, "1,5, 2,5" is two numbers.
    std::string spaced = text;
    for (std::size_t i = 0; i + 1 < spaced.size(); ++i) {
        if (spaced[i] == ',' && (spaced[i + 1] == ' ' || spaced[i + 1] == '\n')) {
            spaced[i] = ' ';
        }
    }
    const bool has_points = text.find('.') != kNotFound;
    if (has_points) {
        std::replace(spaced.begin(), spaced.end(), ',', ' ');
    }
    const auto numbers = parse_numbers(spaced);
    if (!numbers) {
        return text;
    }
    text.clear();
    for (const double number : *numbers) {
        text += (text.empty() ? "" : ", ") + format_number(number);
    }
    return text;
}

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
            yaml += quoted;
            i += quoted.size() - 1;
        } else if (c == '\t') {
            yaml.append(tab_width, ' ');
        } else if (c == ',' && open_lists == 0 && i > 0 && is_digit(text[i - 1]) &&
                   i + 1 < text.size() && is_digit(text[i + 1])) {
            yaml += '.';
        } else if (c == ']' && list_start != kNotFound) {
            const std::string list = yaml.substr(list_start);
            yaml.resize(std::exchange(list_start, kNotFound));
            // The line breaks are kept, so that errors name the right line.
            yaml += plain_numbers(list) + ']';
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

// OpenCV's XML is only elements and their text.
Entries read_xml(const std::filesystem::path& file, std::string_view text) {
    Entries entries;
    std::vector<std::string> open;
    for (std::size_t start = text.find('<'); start != kNotFound; start = text.find('<')) {
        const std::string_view content = trim(text.substr(0, start));
        const std::size_t end = text.find(text.substr(start, 4) == "<!--" ? "-->" : ">", start);
        if (end == kNotFound || open.size() > kMaxDepth) {
            break;
        }
        const std::string_view tag = text.substr(start + 1, end - start - 1);
        text.remove_prefix(text.find('>', end) + 1);
        if (!content.empty() && !open.empty()) {
            entries.push_back({open.back(), std::string(content)});
        }
        if (tag.empty() || tag.front() == '?' || tag.front() == '!' || tag.back() == '/') {
            continue;
        }
        if (tag.front() != '/') {
            constexpr std::size_t kMaxName = 64;
            const auto name = tag.substr(0, std::min(tag.find_first_of(" \t\n"), kMaxName));
            open.push_back(open.empty() ? "" : nested_name(open.back(), name));
        } else if (open.size() > 1) {
            open.pop_back();
        } else {
            return entries;
        }
    }
    fail(file, "the XML is cut short, or is not OpenCV's");
}

// Nullopt if a value spans lines or has named parts, so that the text needs the YAML parser.
std::optional<Entries> read_lines(const std::filesystem::path& file, std::string_view text) {
    constexpr std::string_view kSeparators = ":=;, \t";
    Entries entries;
    for (TextReader reader(file, text); reader.next();) {
        const std::string_view line = reader.line();
        const std::size_t end = std::min(line.find_first_of(kSeparators), line.size());
        const std::size_t start = std::min(line.find_first_not_of(kSeparators, end), line.size());
        std::string_view name = line.substr(0, end);
        const std::string_view value = line.substr(start);
        const bool opens_list = value.find('[') != kNotFound && value.find(']') == kNotFound;
        if (line.back() == ':' || opens_list || line.find('{') != kNotFound ||
            line.find("!!") != kNotFound) {
            return std::nullopt;
        }
        if (name.size() > 2 && name.front() == '"' && name.back() == '"') {
            name = name.substr(1, name.size() - 2);
        }
        entries.push_back({to_lower(name), plain_numbers(value)});
    }
    return entries;
}

// "depth_scale: 5,000" beside "fx: 525.5" is more likely five thousand than five.
void refuse_thousands(const std::filesystem::path& file, std::string_view text) {
    std::vector<std::string_view> values;
    for (TextReader reader(file, text); reader.next();) {
        const std::string_view line = reader.line();
        const std::size_t gap = line.find_last_of(":=; \t");
        if (gap != kNotFound && parse_number(line.substr(gap + 1)) && line.back() != ',') {
            values.push_back(line.substr(gap + 1));
        }
    }
    const auto with_point = std::find_if(values.begin(), values.end(), [](std::string_view value) {
        return value.find('.') != kNotFound;
    });
    for (const std::string_view value : values) {
        if (with_point != values.end() && may_group_thousands(value, {*with_point})) {
            fail(file, excerpt(value) + " is ambiguous beside numbers with a decimal point; write "
                                        "it without a thousands separator, or with a point");
        }
    }
}

bool ends_with_part(std::string_view name, std::string_view part) {
    return name.size() > part.size() && name.substr(name.size() - part.size()) == part &&
           name[name.size() - part.size() - 1] == '.';
}

} // namespace

Fields::Fields(std::filesystem::path file, std::string_view text) : file_(std::move(file)) {
    refuse_thousands(file_, text);
    if (trim(text).substr(0, 1) == "<") {
        entries_ = read_xml(file_, text);
    } else if (auto lines = read_lines(file_, text)) {
        entries_ = std::move(*lines);
    } else {
        entries_ = read_yaml(file_, text);
    }
}

const Fields::Entry* Fields::find(Names names) const {
    for (const bool nested : {false, true}) {
        for (const std::string_view name : names) {
            const Entry* found = nullptr;
            for (const Entry& entry : entries_) {
                if (nested ? !ends_with_part(entry.name, name) : entry.name != name) {
                    continue;
                }
                if (found != nullptr && found->value != entry.value) {
                    fail("gives both " + excerpt(found->name + " = " + found->value) + " and " +
                         excerpt(entry.name + " = " + entry.value) + "; keep one camera in a file");
                }
                found = &entry;
            }
            if (found != nullptr) {
                return found;
            }
        }
    }
    return nullptr;
}

std::optional<std::string> Fields::word(Names names) const {
    const Entry* entry = find(names);
    if (entry == nullptr) {
        return std::nullopt;
    }
    std::string word = to_lower(trim(entry->value));
    const auto is_quote = [](char c) { return c == '"' || c == '\''; };
    word.erase(std::remove_if(word.begin(), word.end(), is_quote), word.end());
    return word;
}

std::optional<std::vector<double>> Fields::list(Names names) const {
    const Entry* entry = find(names);
    if (entry == nullptr) {
        return std::nullopt;
    }
    auto numbers = parse_numbers(entry->value);
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (!numbers || !std::all_of(numbers->begin(), numbers->end(), is_finite)) {
        fail(excerpt(entry->name) + " must hold finite numbers, not " + excerpt(entry->value));
    }
    return numbers;
}

std::optional<std::vector<double>> Fields::list(Names names, std::size_t count) const {
    auto numbers = list(names);
    if (numbers && numbers->size() != count) {
        fail(excerpt(find(names)->name) + " has " + std::to_string(numbers->size()) +
             " numbers, where " + std::to_string(count) + (count == 1 ? " is" : " are") +
             " needed");
    }
    return numbers;
}

std::optional<double> Fields::number(Names names) const {
    const auto numbers = list(names, 1);
    return numbers ? std::optional(numbers->front()) : std::nullopt;
}

void Fields::fail(const std::string& cause) const {
    detail::fail(file_, cause);
}

} // namespace ocellus::io::detail
