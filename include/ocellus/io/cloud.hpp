#pragma once

// Point cloud files. Every failure is a FileError that names the file and the cause.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <ocellus/export.hpp>

namespace ocellus::io {

/// The most points that are read from one file.
constexpr std::uint64_t kMaxCloudPoints = std::uint64_t{1} << 30;

/// Points in the file's own order, non-finite ones included. Coordinates are doubles, so survey
/// data keeps its millimetres. Each attribute is empty or has one entry for every point.
struct Cloud {
    std::vector<std::array<double, 3>> points;
    std::vector<std::array<float, 3>> normals;
    std::vector<std::array<std::uint8_t, 3>> colors; ///< Red, green, blue.
    std::vector<float> curvature;
    std::size_t width = 0; ///< Points in a row of an organised cloud; 0 if it is not organised.
    std::optional<std::array<double, 3>> viewpoint; ///< The sensor's position, if the file has it.
};

/// Reads a cloud by its extension, in any letter case:
///  - .pcd: ascii, binary or binary_compressed, with any further fields
///  - .ply: ascii or binary of either byte order; faces and other elements are skipped
///  - .bin: KITTI (x, y, z, reflectance as float32), or nuScenes if the name ends in .pcd.bin
///  - .npy: shape (N, 3 or more) or (H, W, 3 or more)
///  - .xyz, .csv, .pts, .txt, .asc: a point per line, in the columns that a header names x, y and
///    z, or else in the first three
/// What a header promises is checked against the file's size before memory is allocated.
OCELLUS_IO_API Cloud read_cloud(const std::filesystem::path& file);

/// Writes binary PLY, whole or not at all, with the attributes that the cloud has. Coordinates are
/// stored as float if that loses nothing, else as double. An attribute of the wrong length is an
/// InvalidArgument.
OCELLUS_IO_API void write_ply(const std::filesystem::path& file, const Cloud& cloud);

} // namespace ocellus::io
