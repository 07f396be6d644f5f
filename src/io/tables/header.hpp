// The top of a table of numbers: its titles, and the header that names its columns.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/text_reader.hpp"

namespace ocellus::io::detail {

/// A line above a table's first row, taken as the names of its columns.
struct TableHeader {
    /// In lower case and without units: "X (m)" and "x[m]" are both "x".
    std::vector<std::string> names;
    /// What stood in brackets after each name, if anything.
    std::vector<std::string> units;
    bool is_comment = false;
    /// Commas, semicolons or tabs part its names, so it is no sentence.
    bool is_delimited = false;

    /// The column of the first of `wanted` that is there.
    std::optional<std::size_t> find(std::initializer_list<std::string_view> wanted) const;
};

/// Moves to the table's first row, and returns the lines above it that may be its header, the
/// nearest first. A comment is among them if it has a name for each field of the row, as NumPy and
/// CloudCompare write it. A damaged first row counts as a row, so that it is reported and not
/// passed over. Nullopt if there is no row.
std::optional<std::vector<TableHeader>> read_headers(TextReader& reader);

} // namespace ocellus::io::detail
