#include "io/tables/header.hpp"

#include <algorithm>

#include "io/tables/split.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

// "Scan 7" is a title, but no table has rows as short as that.
bool is_row(const TextReader& line) {
    constexpr std::size_t kLeastFields = 3;
    for (std::size_t i = 0; i < line.fields().size(); ++i) {
        if (line.is_number(i)) {
            return i == 0 || line.fields().size() >= kLeastFields;
        }
    }
    const auto missing = std::count_if(line.fields().begin(), line.fields().end(), means_missing);
    return static_cast<std::size_t>(missing) >= kLeastFields;
}

TableHeader header_of(const TextReader& line) {
    TableHeader header;
    header.is_delimited = line.line().find_first_of(",;\t") != std::string_view::npos;
    for (const std::string_view field : line.fields()) {
        // Where blanks separate the fields, the unit in "X (m)" is a field of its own.
        const std::size_t unit = field.find_first_of("([");
        if (unit != 0) {
            header.names.push_back(to_lower(trim(field.substr(0, unit))));
            header.units.emplace_back();
        }
        if (unit != std::string_view::npos && !header.units.empty()) {
            const std::string_view rest = field.substr(unit + 1);
            header.units.back() = to_lower(trim(rest.substr(0, rest.find_first_of(")]"))));
        }
    }
    return header;
}

TableHeader header_in_comment(std::string_view comment) {
    comment.remove_prefix(std::min(comment.find_first_not_of("#%/"), comment.size()));
    TextReader line({}, comment);
    return line.next() ? header_of(line) : TableHeader();
}

} // namespace

std::optional<std::size_t> TableHeader::find(std::initializer_list<std::string_view> wanted) const {
    for (const std::string_view name : wanted) {
        if (const auto found = std::find(names.begin(), names.end(), name); found != names.end()) {
            return static_cast<std::size_t>(found - names.begin());
        }
    }
    return std::nullopt;
}

std::optional<std::vector<TableHeader>> read_headers(TextReader& reader) {
    constexpr std::size_t kMostKept = 8; // a header may have rows of units and types below it
    std::vector<TableHeader> headers;
    while (reader.next()) {
        if (is_row(reader)) {
            TableHeader commented = header_in_comment(reader.comment_above());
            if (commented.names.size() == reader.fields().size()) {
                commented.is_comment = true;
                headers.push_back(std::move(commented));
            }
            return headers;
        }
        headers.insert(headers.begin(), header_of(reader));
        headers.resize(std::min(headers.size(), kMostKept));
    }
    return std::nullopt;
}

} // namespace ocellus::io::detail
