#include "io/calibration/fields.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/calibration/syntax.hpp"
#include "io/input_file.hpp"
#include "io/tables/split.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

constexpr auto kNotFound = std::string_view::npos;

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

std::string nested_name(const std::string& parent, std::string_view name) {
    const std::string lower = to_lower(name);
    if (parent.empty()) {
        return lower;
    }
    return lower == "data" ? parent : parent + '.' + lower;
}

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
