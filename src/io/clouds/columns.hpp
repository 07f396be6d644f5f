// Every cloud format is a table of named numbers. Its reader and its writer deal in such columns.
#pragma once

#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>

#include <string_view>

namespace ocellus::io::detail {

using Column = CloudAttribute;
using Columns = std::vector<Column>;

inline bool is_real(Element element) {
    return element == Element::Float32 || element == Element::Float64;
}

/// Where a column lies in binary records.
struct Field {
    std::string name;
    Element element = Element::Float32;
    std::size_t position = 0; ///< The byte at which the first point has it.
    std::size_t stride = 0;   ///< Bytes from one point to the next.
};

Column read_column(const Field& field, const void* records, std::size_t count, bool little_endian);
double load_number(const void* bytes, Element element, bool little_endian);

/// Integers are rounded, and held to their type's range.
Column make_column(std::string name, const std::vector<double>& values, Element element);

/// Whether `element` holds each of the values exactly.
bool holds_exactly(Element element, const std::vector<double>& values);

/// The first column whose name is one of `names` in any letter case, or null.
const Column* find_column(const Columns& columns, std::initializer_list<std::string_view> names);

/// The bytes that one point takes in all the columns.
std::size_t record_length(const Columns& columns);
/// The little-endian records of `count` points from `first` on.
std::string pack_records(const Columns& columns, std::size_t first, std::size_t count);

} // namespace ocellus::io::detail
