#include "cli/text.hpp"

#include <algorithm>
#include <charconv>
#include <locale>

namespace ocellus::cli {

std::string_view trim(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\n\v\f\r";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    std::use_facet<std::ctype<char>>(std::locale::classic())
        .tolower(lower.data(), lower.data() + lower.size());
    return lower;
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
        text = trim(text.substr(1, text.size() - 2));
    }
    const bool has_plus = text.substr(0, 1) == "+" && text.substr(0, 2) != "+-";
    std::string digits(text.substr(has_plus ? 1 : 0));
    std::replace(digits.begin(), digits.end(), ',', '.');

    double value = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace ocellus::cli
