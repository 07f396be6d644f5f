// Camera paths in the text forms of the TUM and KITTI benchmarks.
#pragma once

#include <ocellus/export.hpp>
#include <ocellus/freespace.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace ocellus::io {

/// An axis of a pose file's world.
enum class Axis { X, Y, Z, MinusX, MinusY, MinusZ };

struct OCELLUS_IO_API Trajectory {
    std::vector<Pose> poses;
    std::vector<double> times; ///< Seconds, one per pose; empty if the file has none.

    /// The index of the pose nearest in time, the earlier in the file on a tie. Nullopt if none is
    /// within `tolerance` seconds.
    std::optional<std::size_t> nearest(double time, double tolerance) const;
};

/// Reads one camera-to-world pose a line, telling the form by the count of numbers:
///
/// - 8, TUM: `time tx ty tz qx qy qz qw`. The world's up is z unless `world_up` says otherwise.
///   A header that names these columns may put them in any order, among others.
/// - 12, KITTI: a 3x4 matrix row by row, or 16 with its last row. Up is -y, since the world is the
///   first camera's frame.
///
/// The poses are returned in a world turned so that z is up. Its x is the file's x where up is
/// along z, else the file's z: a KITTI path starts along x. Throws FileError, naming the line, for
/// anything that is not a rigid motion.
OCELLUS_IO_API Trajectory read_poses(const std::filesystem::path& file,
                                     std::optional<Axis> world_up = std::nullopt);

} // namespace ocellus::io
