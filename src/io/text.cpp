#include "io/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <locale>
#include <system_error>

#include "io/input_file.hpp"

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

// Windows writes it for PowerShell's ">" and for Excel's "Unicode text".
constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";

/// The rest of the file. It is read in pieces, so that a large binary file costs only its first.
template <class Text> Text read_characters(InputFile& input) {
    using Character = typename Text::value_type;
    constexpr std::size_t kPiece = std::size_t{1} << 20;
    const auto count = static_cast<std::size_t>(input.remaining() / sizeof(Character));
    Text text;
    while (text.size() < count) {
        const std::size_t start = text.size();
        if (start == kPiece) {
            text.reserve(count);
        }
        text.resize(std::min(start + kPiece, count));
        input.read(&text[start], (text.size() - start) * sizeof(Character));
        if (text.find(Character{}, start) != Text::npos) {
            input.fail("is binary data, where text is needed; save it as UTF-8");
        }
    }
    return text;
}

std::string read_utf16(InputFile& input) {
    const bool little_endian = input.read(kLittleEndianMark.size()) == kLittleEndianMark;
    auto text = read_characters<std::u16string>(input);
    if (little_endian != host_is_little_endian()) {
        swap_bytes(text.data(), text.size(), sizeof(char16_t));
    }
    try {
        return std::filesystem::path(text).u8string();
    } catch (const std::system_error&) {
        input.fail("is damaged UTF-16; save it as UTF-8");
    }
}

template <class Test> bool any_word(std::string_view words, const Test& test) {
    while (!words.empty()) {
        const std::string_view word = words.substr(0, words.find(' '));
        if (test(word)) {
            return true;
        }
        words.remove_prefix(std::min(word.size() + 1, words.size()));
    }
    return false;
}

} // namespace

std::string read_text(const std::filesystem::path& file, std::uint64_t max_bytes) {
    InputFile input(file);
    input.limit_size(max_bytes);
    const std::string start = input.peek(kByteOrderMark.size());
    input.skip(start == kByteOrderMark ? start.size() : 0);
    const bool is_utf16 =
        starts_with(start, kLittleEndianMark) || starts_with(start, kBigEndianMark);
    std::string text = is_utf16 ? read_utf16(input) : read_characters<std::string>(input);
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

std::string letters_and_digits(std::string_view text) {
    std::string kept = to_lower(text);
    const auto is_dropped = [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); };
    kept.erase(std::remove_if(kept.begin(), kept.end(), is_dropped), kept.end());
    return kept;
}

bool is_one_of(std::string_view text, std::string_view words) {
    return any_word(words, [&](std::string_view word) { return text == word; });
}

bool contains_any(std::string_view text, std::string_view words) {
    return any_word(words, [&](std::string_view word) { return text.find(word) != kNotFound; });
}

bool ends_with_any(std::string_view text, std::string_view words) {
    return any_word(words, [&](std::string_view word) {
        return text.size() >= word.size() && text.substr(text.size() - word.size()) == word;
    });
}

std::optional<double> metres_per(std::string_view unit) {
    constexpr std::array<std::pair<double, std::string_view>, 7> kUnits{{
        {1, "m meter meters metre metres"},
        {1e-2, "cm centimeter centimeters centimetre centimetres"},
        {1e-3, "mm millimeter millimeters millimetre millimetres"},
        {1e-6, "um micrometer micrometers micrometre micrometres"},
        {1e3, "km"},
        {0.3048, "ft foot feet"},
        {0.0254, "in inch inches"},
    }};
    for (const auto& [metres, names] : kUnits) {
        if (is_one_of(unit, names)) {
            return metres;
        }
    }
    return std::nullopt;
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

std::string listed(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        text += (&word == words.data() ? "" : ", ") + word;
    }
    return text;
}

std::string format_numbers(const std::vector<double>& values) {
    std::vector<std::string> words(values.size());
    std::transform(values.begin(), values.end(), words.begin(), shortest_text<double>);
    return listed(words);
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

std::string excerpts(const std::vector<std::string>& texts, std::size_t most) {
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) {
        shown.push_back(excerpt(texts[i]));
    }
    return listed(shown);
}

} // namespace ocellus::io::detail
