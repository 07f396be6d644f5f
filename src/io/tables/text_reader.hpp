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

    /// How many rows of nothing but empty cells next() passed over, and whether any line with data
    /// came before them.
    std::size_t empty_rows_above() const { return empty_rows_above_; }
    bool follows_data() const { return lines_with_data_ > 1; }

    /// All that follows the current line, such as the binary body after a header.
    std::string_view rest() const { return rest_; }

    /// The current line as split_fields divides it.
    const std::vector<std::string_view>& fields() const { return fields_; }

    /// Tabs in a row may only line up columns, so they count as one. For a line that is short of a
    /// table's `width`, this splits it again with an empty field between them.
    void keep_empty_cells(std::size_t width);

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
    std::string_view untrimmed_;
    std::string_view line_;
    std::string_view comment_above_;
    std::size_t line_number_ = 0;
    std::size_t empty_rows_above_ = 0;
    std::size_t lines_with_data_ = 0;
    std::vector<std::string_view> fields_;
};

} // namespace ocellus::io::detail
