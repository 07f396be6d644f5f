#include "io/tables/text_reader.hpp"

#include <cmath>
#include <utility>

#include "io/input_file.hpp"
#include "io/tables/split.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {

TextReader::TextReader(std::filesystem::path file, std::string_view text)
    : file_(std::move(file)), rest_(text) {
    if (starts_with(rest_, kByteOrderMark)) {
        rest_.remove_prefix(kByteOrderMark.size());
    }
}

bool TextReader::next() {
    comment_above_ = {};
    empty_rows_above_ = 0;
    while (!rest_.empty()) {
        const std::size_t end = rest_.find('\n');
        untrimmed_ = rest_.substr(0, end);
        const std::string_view whole = trim(untrimmed_);
        line_ = without_comment(whole);
        if (line_.empty() && !whole.empty()) {
            comment_above_ = whole;
        }
        rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 1);
        ++line_number_;

        split_fields(line_, fields_);
        if (!fields_.empty()) {
            ++lines_with_data_;
            return true;
        }
        const bool has_cells = whole.empty() ? starts_with(untrimmed_, "\t\t") : !line_.empty();
        empty_rows_above_ += has_cells ? 1 : 0;
    }
    return false;
}

void TextReader::keep_empty_cells(std::size_t width) {
    if (starts_with(untrimmed_, "\t") || line_.find("\t\t") != std::string_view::npos) {
        std::vector<std::string_view> cells;
        const auto length =
            static_cast<std::size_t>(line_.data() - untrimmed_.data()) + line_.size();
        split_at_tabs(untrimmed_.substr(0, length), cells);
        if (cells.size() > width) {
            fail(excerpt(line_) + " lacks a value, and its tabs do not show which");
        }
        fields_ = cells;
    }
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
    values.reserve(fields_.size());
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        values.push_back(number(field));
    }
    return values;
}

void TextReader::fail(const std::string& cause) const {
    detail::fail(file_, "line " + std::to_string(line_number_) + ": " + cause);
}

} // namespace ocellus::io::detail
