// The reader and the writer of each format, and the checks of what a header promises.
#pragma once

#include "io/clouds/assemble.hpp"
#include "io/input_file.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {

/// `chosen` is empty, or the user's three columns.
Cloud read_pcd(const std::filesystem::path& file, const Names& chosen);
Cloud read_ply(const std::filesystem::path& file, const Names& chosen);
Cloud read_las(const std::filesystem::path& file);
Cloud read_text_cloud(const std::filesystem::path& file, const Names& chosen);

/// Returns what the format could not hold.
Names write_las(const std::filesystem::path& file, const Cloud& cloud, bool compressed);

/// PLY's classic names of types, in the order of Element.
constexpr std::array<std::string_view, 10> kPlyTypes{"uchar", "char",  "ushort", "short", "uint",
                                                     "int",   "ulong", "long",   "float", "double"};

/// A header must end within this many bytes, so that it can be judged before the body is read.
constexpr std::size_t kMaxCloudHeaderBytes = std::size_t{1} << 20;

/// Fails if `count` is negative or above kMaxCloudPoints.
std::size_t checked_point_count(const std::filesystem::path& file, std::int64_t count);

/// Fails as truncated unless the rest of the file can hold that many lines of numbers.
void require_lines(const InputFile& input, std::uint64_t lines, std::size_t numbers_per_line);

/// Moves to line `index` of the `count` that a header promised, or fails as truncated.
void next_promised_line(TextReader& reader, std::size_t index, std::size_t count);

Names names_of(const std::vector<Field>& fields);
Columns read_columns(const std::vector<Field>& fields, const void* records, std::size_t count,
                     bool little_endian);

/// The columns of numbers that were read as text, each in the type that its header declares if that
/// holds them. Coordinates keep all the digits of the text.
Columns typed_columns(const std::vector<Field>& fields, std::vector<std::vector<double>> values,
                      const Axes& axes);

} // namespace ocellus::io::detail
