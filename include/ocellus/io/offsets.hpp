// The table that gives each layer of a panorama its place.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include <ocellus/export.hpp>

namespace ocellus::io {

/// Reads a table whose rows are `file,x,y`, or whose header names those columns in any order, and
/// returns {x, y} in pixels for each of `layers`. A row names a layer by its path from the table,
/// else by its file name, else by its stem. Throws FileError if a layer has no row or several.
OCELLUS_IO_API std::vector<std::array<int, 2>>
read_offsets(const std::filesystem::path& table, const std::vector<std::filesystem::path>& layers);

} // namespace ocellus::io
