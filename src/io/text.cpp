#include "io/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <locale>

#include "io/input_file.hpp"
#include <ocellus/io/file.hpp>

namespace ocellus::io::detail {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr std::size_t kMaxNumberLength = 128;

std::optional<double> parse_with_decimal_point(std::string_view text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

template <class Real> std::string shortest_text(Real value) {
    std::array<char, kMaxNumberLength> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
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

std::string_view unquote(std::string_view text) {
    const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return quoted ? trim(text.substr(1, text.size() - 2)) : text;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    std::use_facet<std::ctype<char>>(std::locale::classic())
        .tolower(lower.data(), lower.data() + lower.size());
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

} // namespace ocellus::io::detail
