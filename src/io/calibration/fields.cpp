#include "io/calibration/fields.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/calibration/syntax.hpp"
#include "io/input_file.hpp"
#include "io/tables/split.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"
#include <ocellus/io/array.hpp>

namespace ocellus::io::detail {
namespace {

using namespace std::string_view_literals;

constexpr auto kNotFound = std::string_view::npos;

constexpr std::string_view kSeparators = ":=;, \t";

// A name may be several words, as in "Depth scale: 5000", if a mark or a number follows them.
std::size_t name_length(std::string_view line) {
    const std::size_t first = std::min(line.find_first_of(kSeparators), line.size());
    for (std::size_t end = first; end < line.size();) {
        const std::size_t next = line.find_first_not_of(' ', end);
        if (next == kNotFound) {
            break;
        }
        const bool is_number = is_digit(line[next]) || "+-.["sv.find(line[next]) != kNotFound;
        if (is_number || kSeparators.find(line[next]) != kNotFound) {
            return end;
        }
        end = line.find_first_of(kSeparators, next);
    }
    return first;
}

// Nullopt if a value spans lines or has named parts, so that the text needs the YAML parser.
std::optional<Entries> read_lines(const std::filesystem::path& file, std::string_view text) {
    Entries entries;
    for (TextReader reader(file, text); reader.next();) {
        const std::string_view line = reader.line();
        const std::size_t end = name_length(line);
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

std::string key_of(std::string_view name) {
    std::string key(name);
    const auto is_filler = [](char c) { return c == '_' || c == '-' || c == ' '; };
    key.erase(std::remove_if(key.begin(), key.end(), is_filler), key.end());
    return key;
}

std::optional<std::vector<double>> finite_numbers(std::string_view text) {
    auto numbers = parse_numbers(text);
    const auto is_finite = [](double value) { return std::isfinite(value); };
    return numbers && std::all_of(numbers->begin(), numbers->end(), is_finite) ? numbers
                                                                               : std::nullopt;
}

bool lies_in_any(const std::string& name, const std::vector<std::string>& sections) {
    std::size_t dot = name.find('.');
    for (std::size_t depth = 0; dot != kNotFound && depth <= kMaxDepth; ++depth) {
        if (std::binary_search(sections.begin(), sections.end(), name.substr(0, dot))) {
            return true;
        }
        dot = name.find('.', dot + 1);
    }
    return false;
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
    const std::string text(list);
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
    return numbers ? format_numbers(*numbers) : text;
}

std::string Fields::Entry::leaf() const {
    return letters_and_digits(std::string_view(name).substr(name.rfind('.') + 1));
}

std::string Fields::Entry::word() const {
    std::string text = to_lower(trim(value));
    const auto is_quote = [](char c) { return c == '"' || c == '\''; };
    text.erase(std::remove_if(text.begin(), text.end(), is_quote), text.end());
    return text;
}

std::string Fields::Entry::quoted() const {
    return excerpt(name + " = " + word());
}

Fields::Fields(std::filesystem::path file, std::string_view text) : file_(std::move(file)) {
    refuse_thousands(file_, text);
    if (trim(text).substr(0, 1) == "<") {
        entries_ = read_xml(file_, text);
    } else if (auto matrix = read_bare_matrix(file_, std::string(text))) {
        entries_ = std::move(*matrix);
        layout_ = "a bare matrix";
    } else if (auto cameras = read_colmap_cameras(file_, text)) {
        entries_ = std::move(*cameras);
        layout_ = "COLMAP";
    } else if (auto streams = read_realsense_listing(file_, text)) {
        entries_ = std::move(*streams);
        layout_ = "RealSense";
    } else if (auto lines = read_lines(file_, text)) {
        entries_ = std::move(*lines);
    } else {
        entries_ = read_yaml(file_, text);
    }
    make_keys();
}

Fields::Fields(std::filesystem::path file, std::vector<Entry> entries, std::string layout)
    : file_(std::move(file)), entries_(std::move(entries)), layout_(std::move(layout)) {
    make_keys();
}

void Fields::make_keys() {
    for (const Entry& entry : entries_) {
        keys_.push_back(key_of(entry.name));
    }
}

Fields Fields::within(const std::string& section, const std::vector<std::string>& sections) const {
    Entries kept;
    const std::string prefix = section + '.';
    for (const Entry& entry : entries_) {
        if (starts_with(entry.name, prefix)) {
            kept.push_back({entry.name.substr(prefix.size()), entry.value});
        } else if (!lies_in_any(entry.name, sections)) {
            kept.push_back(entry);
        }
    }
    return {file_, std::move(kept), layout_};
}

const Fields::Entry* Fields::find(Names names) const {
    for (const bool nested : {false, true}) {
        for (const std::string_view name : names) {
            const std::string key = key_of(name);
            const Entry* found = nullptr;
            for (std::size_t i = 0; i < entries_.size(); ++i) {
                if (nested ? !ends_with_part(keys_[i], key) : keys_[i] != key) {
                    continue;
                }
                if (found != nullptr && found->value != entries_[i].value) {
                    fail("gives both " + found->quoted() + " and " + entries_[i].quoted() +
                         "; keep one camera in a file");
                }
                found = &entries_[i];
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
    return entry != nullptr ? std::optional(entry->word()) : std::nullopt;
}

std::optional<std::vector<double>> Fields::list(Names names) const {
    const Entry* entry = find(names);
    if (entry == nullptr) {
        return std::nullopt;
    }
    auto values = finite_numbers(entry->value);
    if (!values) {
        fail(excerpt(entry->name) + " must hold finite numbers, not " + excerpt(entry->value));
    }
    return values;
}

std::optional<std::vector<double>> Fields::list(Names names, std::size_t count) const {
    auto values = list(names);
    if (values && values->size() != count) {
        fail(excerpt(find(names)->name) + " has " + std::to_string(values->size()) +
             " numbers, where " + std::to_string(count) + (count == 1 ? " is" : " are") +
             " needed");
    }
    return values;
}

std::optional<double> Fields::number(Names names) const {
    const auto values = list(names, 1);
    return values ? std::optional(values->front()) : std::nullopt;
}

std::optional<double> Fields::positive(Names names) const {
    const std::optional<double> value = number(names);
    if (value && *value <= 0) {
        fail(std::string(*names.begin()) + " must be positive, not " + format_number(*value));
    }
    return value;
}

std::vector<double> Fields::numbers(Names names) const {
    const Entry* entry = find(names);
    return finite_numbers(entry != nullptr ? entry->value : "").value_or(std::vector<double>());
}

void Fields::fail(const std::string& cause) const {
    detail::fail(file_, cause);
}

Fields read_fields(const std::filesystem::path& file) {
    constexpr std::string_view kNumPy = "\x93NUMPY";
    InputFile input(file);
    input.limit_size(kMaxSettingsBytes);
    if (input.peek(kNumPy.size()) == kNumPy) {
        return {file, entries_of_matrix(read_npy(file).to_doubles()), "a bare matrix"};
    }
    return {file, read_text(file, kMaxSettingsBytes)};
}

} // namespace ocellus::io::detail
