#include "io/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#ifndef __cpp_lib_to_chars
#include <limits>
#include <locale>
#include <sstream>
#endif

#include "io/input_file.hpp"
#include <ocellus/io/file.hpp>

namespace ocellus::io::detail {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kMaxNumberLength = 128;

bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

std::optional<double> parse_with_decimal_point(std::string_view text) {
    double value = 0;
#ifdef __cpp_lib_to_chars
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    const bool whole = error == std::errc() && stop == end;
#else
    const std::string word = to_lower(text);
    if (word == "nan" || word == "-nan") {
        return std::nan("");
    }
    if (word == "inf" || word == "-inf") {
        return word == "inf" ? HUGE_VAL : -HUGE_VAL;
    }
    std::istringstream stream(word);
    stream.imbue(std::locale::classic());
    const bool whole = (stream >> value) && stream.eof();
#endif
    return whole ? std::optional(value) : std::nullopt;
}

template <class Real> std::string shortest_text(Real value) {
#ifdef __cpp_lib_to_chars
    std::array<char, kMaxNumberLength> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
#else
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream.precision(std::numeric_limits<Real>::max_digits10);
    stream << value;
    return stream.str();
#endif
}

// The first character outside double quotes for which `matches(index)` holds.
template <class Predicate> std::size_t find_unquoted(std::string_view text, Predicate matches) {
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') {
            quoted = !quoted;
        } else if (!quoted && matches(i)) {
            return i;
        }
    }
    return kNotFound;
}

std::size_t find_separator(std::string_view text, char separator) {
    return find_unquoted(text, [&](std::size_t i) {
        return separator == ' ' ? is_blank(text[i]) : text[i] == separator;
    });
}

std::string_view unquote(std::string_view field) {
    const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
    return quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

// Runs of blanks or tabs count as one separator; between commas or semicolons a field can be empty.
void split(std::string_view text, char separator, std::vector<std::string_view>& fields) {
    while (!text.empty()) {
        const std::size_t end = find_separator(text, separator);
        const std::string_view field = trim(text.substr(0, end));
        if (!field.empty() || !is_blank(separator)) {
            fields.push_back(unquote(field));
        }
        text.remove_prefix(end == kNotFound ? text.size() : end + 1);
    }
}

// True for "1,5 2,5": blanks separate the words, and each word with a comma is a number.
bool commas_are_decimal(std::string_view text) {
    std::vector<std::string_view> words;
    split(text, ' ', words);
    return words.size() > 1 && std::all_of(words.begin(), words.end(), [](std::string_view word) {
               const std::size_t comma = word.find(',');
               return comma == kNotFound ||
                      (comma > 0 && comma + 1 < word.size() && parse_number(word).has_value());
           });
}

// True for "1,5, 2,5, 3", which a program prints in a decimal-comma locale.
bool is_list_with_decimal_commas(std::string_view line) {
    constexpr std::size_t kLeastNumbers = 3;
    if (line.find(", ") == kNotFound || line.find('.') != kNotFound) {
        return false;
    }
    std::vector<std::string_view> words;
    split(line, ' ', words);
    const auto is_item = [](std::string_view word) {
        return !word.empty() && word.back() == ',' && parse_number(word.substr(0, word.size() - 1));
    };
    return words.size() >= kLeastNumbers && std::all_of(words.begin(), words.end() - 1, is_item) &&
           (is_item(words.back()) || parse_number(words.back()));
}

// A tab separates names that hold spaces, but among numbers a space separates just as well.
bool spaces_belong_to_names(std::string_view line) {
    std::vector<std::string_view> words;
    split(line, ' ', words);
    return !std::all_of(words.begin(), words.end(),
                        [](std::string_view word) { return parse_number(word).has_value(); });
}

char separator_of(std::string_view line) {
    const auto has = [&](char c) {
        return line.find(c) != kNotFound && find_separator(line, c) != kNotFound;
    };
    if (has(';')) {
        return ';';
    }
    if (has(',') && !commas_are_decimal(line)) {
        return ',';
    }
    return has('\t') && spaces_belong_to_names(line) ? '\t' : ' ';
}

// A spreadsheet saves a failed formula as "#N/A" or the like. Such a row must not vanish.
bool is_spreadsheet_error(std::string_view text) {
    constexpr std::array kErrors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                 "#NUM!", "#NAME?",  "#NULL!"};
    return std::any_of(kErrors.begin(), kErrors.end(),
                       [&](const char* error) { return starts_with(text, error); });
}

void split_fields(std::string_view line, std::vector<std::string_view>& fields) {
    fields.clear();
    if (is_list_with_decimal_commas(line)) {
        split(line, ' ', fields);
        for (std::string_view& field : fields) {
            field.remove_suffix(field.back() == ',' ? 1 : 0);
        }
        return;
    }
    split(line, separator_of(line), fields);
    while (!fields.empty() && fields.back().empty()) {
        fields.pop_back();
    }
}

std::string_view without_comment(std::string_view line) {
    if (starts_with(line, "%") || starts_with(line, "//")) {
        return {};
    }
    if (line.find('#') == kNotFound) {
        return line;
    }
    const std::size_t mark = find_unquoted(line, [&](std::size_t i) {
        if (line[i] != '#' || is_spreadsheet_error(line.substr(i))) {
            return false;
        }
        // "shot #2.png" is a name, not a comment.
        return i == 0 ||
               (is_blank(line[i - 1]) && (i + 1 == line.size() || !is_digit(line[i + 1])));
    });
    return trim(line.substr(0, mark));
}

void normalise_line_ends(std::string& text) {
    if (text.find('\r') == kNotFound) {
        return;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r') {
            text[kept++] = text[i];
        } else if (text[i + 1] != '\n') {
            text[kept++] = '\n';
        }
    }
    text.resize(kept);
}

} // namespace

std::string read_text(const std::filesystem::path& file, std::uint64_t max_bytes) {
    std::string text = read_file(file, max_bytes);
    if (text.find('\0') != kNotFound) {
        fail(file, "is binary data or UTF-16, where text is needed; save it as UTF-8");
    }
    if (starts_with(text, kByteOrderMark)) {
        text.erase(0, kByteOrderMark.size());
    }
    normalise_line_ends(text);
    return text;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return lower;
}

std::optional<double> parse_number(std::string_view text) {
    text = unquote(trim(text));
    if (starts_with(text, "+") && !starts_with(text, "+-")) {
        text.remove_prefix(1);
    }
    if (text.empty() || text.size() > kMaxNumberLength) {
        return std::nullopt;
    }
    const std::size_t comma = text.find(',');
    if (comma == kNotFound) {
        return parse_with_decimal_point(text);
    }
    std::string with_point(text);
    with_point[comma] = '.';
    return parse_with_decimal_point(with_point);
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
    std::string list(text);
    const auto is_punctuation = [](char c) {
        return std::string_view("[]();").find(c) != kNotFound;
    };
    std::replace_if(list.begin(), list.end(), is_punctuation, ' ');
    const bool lone_number = text.find('[') == kNotFound && parse_number(list).has_value();
    if (!lone_number && !commas_are_decimal(list)) {
        std::replace(list.begin(), list.end(), ',', ' ');
    }

    std::vector<std::string_view> words;
    split(list, ' ', words);
    std::vector<double> values;
    for (const std::string_view word : words) {
        const std::optional<double> value = parse_number(word);
        if (!value) {
            return std::nullopt;
        }
        values.push_back(*value);
    }
    return values;
}

bool may_group_thousands(std::string_view number, const std::vector<std::string_view>& beside) {
    constexpr std::size_t kGroup = 3;
    if (number.size() <= kGroup + 1) {
        return false;
    }
    const std::size_t mark = number.size() - kGroup - 1;
    const std::size_t start = number.find_first_not_of("+-");
    if ((number[mark] != ',' && number[mark] != '.') || mark - start > kGroup ||
        number[start] == '0') {
        return false;
    }
    const char other_mark = number[mark] == ',' ? '.' : ',';
    return std::any_of(beside.begin(), beside.end(), [&](std::string_view other) {
        return other.find(other_mark) != kNotFound && parse_number(other);
    });
}

std::string format_number(double value) {
    return shortest_text(value);
}
std::string format_number(float value) {
    return shortest_text(value);
}

std::string size_text(std::uint64_t width, std::uint64_t height) {
    return std::to_string(width) + 'x' + std::to_string(height);
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kMaxLength = 40;
    std::string shown(text.substr(0, kMaxLength));
    std::replace_if(
        shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return '"' + shown + (text.size() > kMaxLength ? "...\"" : "\"");
}

TextReader::TextReader(std::filesystem::path file, std::string_view text)
    : file_(std::move(file)), rest_(text) {
    if (starts_with(rest_, kByteOrderMark)) {
        rest_.remove_prefix(kByteOrderMark.size());
    }
}

bool TextReader::next() {
    comment_above_ = {};
    while (!rest_.empty()) {
        const std::size_t end = rest_.find('\n');
        const std::string_view whole = trim(rest_.substr(0, end));
        line_ = without_comment(whole);
        if (line_.empty() && !whole.empty()) {
            comment_above_ = whole;
        }
        rest_.remove_prefix(end == kNotFound ? rest_.size() : end + 1);
        ++line_number_;

        split_fields(line_, fields_);
        if (!fields_.empty()) {
            return true;
        }
    }
    return false;
}

bool TextReader::is_number(std::size_t field) const {
    return field < fields_.size() && parse_number(fields_[field]).has_value();
}

double TextReader::number(std::size_t field) const {
    if (field >= fields_.size()) {
        fail("at least " + std::to_string(field + 1) + " values are needed, but " + excerpt(line_) +
             " has " + std::to_string(fields_.size()));
    }
    const std::optional<double> value = parse_number(fields_[field]);
    if (!value) {
        fail(excerpt(fields_[field]) + " is not a number");
    }
    if (may_group_thousands(fields_[field], fields_)) {
        fail(excerpt(fields_[field]) + " is ambiguous beside a number with the other decimal mark; "
                                       "save the file without thousands separators");
    }
    return *value;
}

std::int64_t TextReader::integer(std::size_t field) const {
    constexpr double kLargestExactInteger = 0x1p53;
    const double value = number(field);
    if (value != std::floor(value)) {
        fail(excerpt(fields_[field]) + " is not a whole number");
    }
    if (std::abs(value) > kLargestExactInteger) {
        fail(excerpt(fields_[field]) + " is too large");
    }
    return static_cast<std::int64_t>(value);
}

std::vector<double> TextReader::numbers() const {
    std::vector<double> values;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        values.push_back(number(field));
    }
    return values;
}

void TextReader::fail(const std::string& cause) const {
    detail::fail(file_, "line " + std::to_string(line_number_) + ": " + cause);
}

} // namespace ocellus::io::detail
