// The one tolerant text layer under every reader: text as editors and spreadsheets save it.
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

/// The whole file, with no byte-order mark and with "\n" line ends. Binary data is refused.
std::string read_text(const std::filesystem::path& file, std::uint64_t max_bytes = kMaxTextBytes);

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

std::string_view trim(std::string_view text);

/// ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);

/// One number, whatever the locale: "1.5", "1,5", "+1e-3", "nan", "-inf". Anything else, such as
/// "1,234.5" or "3 m", is nullopt.
std::optional<double> parse_number(std::string_view text);

/// All numbers of a list or matrix: "1 2 3", "[1, 2, 3]", "[1,5 0; 0 2,5]". Nullopt if a word is
/// not a number.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

/// Whether "1,200" or "1.200" may mean a thousand and more: a number `beside` it has the other
/// mark.
bool may_group_thousands(std::string_view number, const std::vector<std::string_view>& beside);

/// The shortest text that reads back as the same value, with a decimal point in every locale.
std::string format_number(double value);
std::string format_number(float value);

/// Walks through the lines that hold data, skipping blank lines, empty spreadsheet rows and
/// comments (a line that starts with #, % or //, and " # ..." at the end of one).
class TextReader {
public:
    /// `text` must outlive the reader, and may go on as binary data after the lines that are read.
    /// `file` only names it in errors.
    TextReader(std::filesystem::path file, std::string_view text);

    /// Moves to the next line with data. False at the end.
    bool next();

    /// The current line, trimmed and without its comment.
    std::string_view line() const { return line_; }
    std::size_t line_number() const { return line_number_; }

    /// The last line of nothing but a comment that next() passed over, with its mark.
    std::string_view comment_above() const { return comment_above_; }

    /// All that follows the current line, such as the binary body after a header.
    std::string_view rest() const { return rest_; }

    /// The line split at semicolons, tabs, commas or blanks, whichever it uses, and unquoted.
    /// A comma is decimal where another separator is in use: "1,5;2" and "1,5 2" have two fields,
    /// and "1,5, 2, 3" has three.
    const std::vector<std::string_view>& fields() const { return fields_; }

    bool is_number(std::size_t field) const;

    /// These throw a FileError with the line and the value if the field is missing or is no number.
    double number(std::size_t field) const;
    std::int64_t integer(std::size_t field) const;
    std::vector<double> numbers() const;

    /// Throws FileError "FILE: line N: cause".
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::filesystem::path file_;
    std::string_view rest_;
    std::string_view line_;
    std::string_view comment_above_;
    std::size_t line_number_ = 0;
    std::vector<std::string_view> fields_;
};

/// "640x480".
std::string size_text(std::uint64_t width, std::uint64_t height);

/// For a Size or a cv::Size.
template <class Sides> std::string size_text(const Sides& size) {
    return size_text(static_cast<std::uint64_t>(size.width),
                     static_cast<std::uint64_t>(size.height));
}

/// A piece of a file in quotes, cut short and made printable, for an error message.
std::string excerpt(std::string_view text);

} // namespace ocellus::io::detail
