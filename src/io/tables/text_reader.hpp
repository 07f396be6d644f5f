#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::io::detail {

/// Walks through the lines that hold data, skipping blank lines, empty spreadsheet rows and
/// comments.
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

    /// The current line as split_fields divides it.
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

} // namespace ocellus::io::detail
