#pragma once

// Point cloud files. Every failure is a FileError that names the file and the cause.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <ocellus/export.hpp>
#include <ocellus/io/array.hpp>

namespace ocellus {
struct Pose;
} // namespace ocellus

namespace ocellus::io {

/// The most points that are read from one file.
constexpr std::uint64_t kMaxCloudPoints = std::uint64_t{1} << 30;

/// One number for each point, such as "intensity", "classification" or "gps_time".
struct CloudAttribute {
    std::string name;
    Array values;
};

/// What a LAS file says about all its points. Writing LAS or LAZ keeps it.
struct LasHeader {
    std::array<double, 3> scale{};
    std::array<double, 3> offset{};
    int point_format = 0;
    std::uint16_t global_encoding = 0; ///< The kind of time and of coordinate system.
    /// Its variable length records, whole. The coordinate system is among them.
    std::vector<std::string> records;
};

/// Points in the file's own order, non-finite ones included. Coordinates are doubles, so survey
/// data keeps its millimetres. Each attribute is empty or has one entry for every point.
struct Cloud {
    std::vector<std::array<double, 3>> points;
    std::vector<std::array<float, 3>> normals;
    std::vector<std::array<std::uint8_t, 3>> colors; ///< Red, green, blue.
    std::vector<float> curvature;
    std::size_t width = 0; ///< Points in a row of an organised cloud; 0 if it is not organised.
    std::optional<std::array<double, 3>> viewpoint; ///< The sensor's position, if the file has it.
    /// The file's other numbers. Colours of 16 bits are here too, as "red", "green" and "blue".
    std::vector<CloudAttribute> attributes{};
    std::optional<LasHeader> las{};
    /// How the file was read, in words: the columns of the coordinates, and what was left out.
    std::string reading{};
};

/// Reads a cloud by its extension, in any letter case:
///  - .pcd: ascii, binary or binary_compressed, with any further fields
///  - .ply: ascii or binary of either byte order; faces and other elements are skipped
///  - .las, .laz: LAS 1.0 to 1.4; LAZ only if the library was built with LASzip
///  - .bin: KITTI (x, y, z, intensity as float32), or nuScenes if the name ends in .pcd.bin
///  - .npy: shape (N, 3 or more) or (H, W, 3 or more)
///  - .xyz, .csv, .pts, .txt, .asc: a point per line, in the columns that a header names, or
///    without a header in the first three. A header with no known names is refused.
/// What a header promises is checked against the file's size before memory is allocated.
OCELLUS_IO_API Cloud read_cloud(const std::filesystem::path& file);

/// The same, with x, y and z in the three `columns`: names, or numbers from "1".
OCELLUS_IO_API Cloud read_cloud(const std::filesystem::path& file,
                                const std::vector<std::string>& columns);

/// Writes .ply, .pcd, .las, .laz or .npy by the extension, whole or not at all. Returns, in words,
/// each thing that the format could not hold. An attribute of the wrong length is an
/// InvalidArgument.
OCELLUS_IO_API std::vector<std::string> write_cloud(const std::filesystem::path& file,
                                                    const Cloud& cloud);

/// Writes binary PLY, whatever the extension, with the cloud's normals, colours and curvature but
/// not its `attributes`. Coordinates are stored as float if that loses nothing, else as double.
OCELLUS_IO_API void write_ply(const std::filesystem::path& file, const Cloud& cloud);

// These carry all attributes along with the results of the operations on clouds.

/// The points at `indices`, in that order.
OCELLUS_IO_API Cloud select_points(const Cloud& cloud, const std::vector<std::int32_t>& indices);

/// One point for each group from 0 to the greatest; a negative group leaves its point out.
/// Measurements are averaged. Of classes and other whole-numbered codes, the commonest is kept.
OCELLUS_IO_API Cloud merge_points(const Cloud& cloud, const std::vector<std::int32_t>& groups);

/// Moves the points and the viewpoint, and turns the normals.
OCELLUS_IO_API Cloud move_points(Cloud cloud, const Pose& pose);

} // namespace ocellus::io
