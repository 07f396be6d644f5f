// Words and numbers as editors and spreadsheets save them, the same in every locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::io::detail {

/// Far above any pose or offset file. Cloud readers pass their own limit.
constexpr std::uint64_t kMaxTextBytes = std::uint64_t{256} << 20;
/// For calibrations and map descriptions. OpenCV's calibration sample can store every corner of
/// every view; that stays below 1 MB.
constexpr std::uint64_t kMaxSettingsBytes = std::uint64_t{4} << 20;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The whole file as UTF-8, with no byte-order mark and with "\n" line ends. UTF-16 needs its mark.
/// Binary data is refused where it begins.
std::string read_text(const std::filesystem::path& file, std::uint64_t max_bytes = kMaxTextBytes);

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

inline bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

/// Without the blanks around it.
std::string_view trim(std::string_view text);

/// Without the double quotes around it, if it has them.
std::string_view unquote(std::string_view text);

/// ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);

/// What is left of a name when case, blanks and punctuation do not count: "plumbbob".
std::string letters_and_digits(std::string_view text);

// In these three, `words` has a space between each two.
bool is_one_of(std::string_view text, std::string_view words);
bool contains_any(std::string_view text, std::string_view words);
bool ends_with_any(std::string_view text, std::string_view words);

/// For the name of a unit of length in lower case, such as "mm" or "metres".
std::optional<double> metres_per(std::string_view unit);

/// One number, whatever the locale: "1.5", "1,5", "+1e-3", "nan", "-inf". Anything else, such as
/// "1,234.5" or "3 m", is nullopt.
std::optional<double> parse_number(std::string_view text);

/// Whether "1,200" or "1.200" may mean a thousand and more: a number `beside` it has the other
/// mark.
bool may_group_thousands(std::string_view number, const std::vector<std::string_view>& beside);

/// The shortest text that reads back as the same value, with a decimal point in every locale.
std::string format_number(double value);
std::string format_number(float value);

/// "a, b, c".
std::string listed(const std::vector<std::string>& words);
/// "1, 2.5, 3".
std::string format_numbers(const std::vector<double>& values);

/// "640x480".
std::string size_text(std::uint64_t width, std::uint64_t height);

/// For a Size or a cv::Size.
template <class Sides> std::string size_text(const Sides& size) {
    return size_text(static_cast<std::uint64_t>(size.width),
                     static_cast<std::uint64_t>(size.height));
}

/// A piece of a file in quotes, cut short and made printable, for an error message.
std::string excerpt(std::string_view text);
/// The same of up to `most` texts, listed.
std::string excerpts(const std::vector<std::string>& texts, std::size_t most);

} // namespace ocellus::io::detail
