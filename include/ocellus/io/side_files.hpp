// What the command reads beside its inputs. Like all of `detail`, it is not part of the API.
#pragma once

#include <ocellus/export.hpp>
#include <ocellus/freespace.hpp>

#include <array>
#include <filesystem>
#include <vector>

namespace ocellus::io::detail {

/// Reads a table whose rows are `file,x,y`, or whose header names those columns in any order, and
/// returns {x, y} in pixels for each of `layers`. A row names a layer by its path from the table,
/// else by its file name, else by its stem. Throws FileError if a layer has no row or several.
OCELLUS_IO_API std::vector<std::array<int, 2>>
read_offsets(const std::filesystem::path& table, const std::vector<std::filesystem::path>& layers);

/// Reads one rigid transform: the 12 or 16 numbers of its matrix, row by row, as text or as .npy,
/// or the "transform" of a JSON or YAML file. Anything else is a FileError.
OCELLUS_IO_API Pose read_transform(const std::filesystem::path& file);

} // namespace ocellus::io::detail
