#include "io/tables/split.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

constexpr auto kNotFound = std::string_view::npos;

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

// Runs of blanks or tabs count as one separator; between commas or semicolons a field can be empty.
void split(std::string_view text, char separator, std::vector<std::string_view>& fields,
           bool keeps_empty = false) {
    while (!text.empty()) {
        const std::size_t end = find_separator(text, separator);
        const std::string_view field = trim(text.substr(0, end));
        if (!field.empty() || !is_blank(separator) || keeps_empty) {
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

char likely_separator(std::string_view line) {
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

std::size_t count_numbers(const std::vector<std::string_view>& fields) {
    return static_cast<std::size_t>(std::count_if(
        fields.begin(), fields.end(), [](std::string_view field) { return parse_number(field); }));
}

// In "1,2,3,wall; north" the likely separator is only part of a note. Another one that sets the
// numbers free is then the true one.
void split_around_notes(std::string_view line, std::vector<std::string_view>& fields) {
    constexpr std::size_t kLeastNumbers = 3;
    const char likely = likely_separator(line);
    split(line, likely, fields);
    const auto is_plain = [&](std::size_t i) {
        return i < fields.size() && parse_number(fields[i]);
    };
    if (likely == ' ' || is_plain(0) || is_plain(1) || count_numbers(fields) >= kLeastNumbers) {
        return;
    }
    for (const char other : {',', '\t', ' '}) {
        std::vector<std::string_view> parts;
        split(line, other, parts);
        if (count_numbers(parts) >= kLeastNumbers && (other != ' ' || parse_number(parts[0]))) {
            fields = parts;
            return;
        }
    }
}

// A spreadsheet saves a failed formula as "#N/A" or the like. Such a row must not vanish.
bool is_spreadsheet_error(std::string_view text) {
    constexpr std::array kErrors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                 "#NUM!", "#NAME?",  "#NULL!"};
    return std::any_of(kErrors.begin(), kErrors.end(),
                       [&](const char* error) { return starts_with(text, error); });
}

} // namespace

void split_fields(std::string_view line, std::vector<std::string_view>& fields) {
    fields.clear();
    if (is_list_with_decimal_commas(line)) {
        split(line, ' ', fields);
        for (std::string_view& field : fields) {
            field.remove_suffix(field.back() == ',' ? 1 : 0);
        }
        return;
    }
    split_around_notes(line, fields);
    while (!fields.empty() && fields.back().empty()) {
        fields.pop_back();
    }
}

void split_at_tabs(std::string_view line, std::vector<std::string_view>& fields) {
    fields.clear();
    split(line, '\t', fields, true);
}

bool means_missing(std::string_view field) {
    constexpr std::array kWords{"na", "n/a", "#n/a", "<na>", "null", "none", "\\n"};
    constexpr std::size_t kLongest = 4;
    return !field.empty() && field.size() <= kLongest && !is_digit(field.back()) &&
           std::count(kWords.begin(), kWords.end(), to_lower(field)) > 0;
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

} // namespace ocellus::io::detail
