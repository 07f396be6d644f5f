#pragma once

#include <ocellus/export.hpp>
#include <ocellus/freespace.hpp>

#include <filesystem>

namespace ocellus::io {

/// Reads one rigid transform: the 12 or 16 numbers of its matrix, row by row, as text or as .npy,
/// or the "transform" of a JSON or YAML file. Anything else is a FileError.
OCELLUS_IO_API Pose read_transform(const std::filesystem::path& file);

} // namespace ocellus::io
