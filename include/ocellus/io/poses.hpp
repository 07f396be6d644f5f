// Camera paths, in the text forms of data sets and SLAM programs. docs/cameras.md lists them.
#pragma once

#include <ocellus/export.hpp>
#include <ocellus/freespace.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ocellus::io {

/// An axis of a pose file's world.
enum class Axis { X, Y, Z, MinusX, MinusY, MinusZ };

struct OCELLUS_IO_API Trajectory {
    std::vector<Pose> poses;
    std::vector<double> times; ///< Seconds, one per pose; empty if the file has none.
    /// For each pose the file that it came from or belongs to, in their order; else empty.
    std::vector<std::string> names = {};
    /// How the poses were read: a phrase to show to the user.
    std::string description = {};

    /// The index of the pose nearest in time, the earlier in the file on a tie. Nullopt if none is
    /// within `tolerance` seconds.
    std::optional<std::size_t> nearest(double time, double tolerance) const;
};

/// The axes of the frame whose poses a file gives.
enum class PoseAxes {
    OpenCv, ///< x right, y down, z forward, as in Ocellus.
    OpenGl, ///< x right, y up, z backward, as in ARKit, Blender and NeRF.
    Ros,    ///< x forward, y left, z up, as in a `camera_link`.
};

/// What a pose file cannot say by itself.
struct PoseOptions {
    /// In place of a header: "tum", "euroc", "kitti", or names such as "t[ns],x,y,z,qw,qx,qy,qz".
    std::string columns = {};
    double scale = 1;     ///< Metres in the file's unit of length.
    bool inverse = false; ///< The poses lead from the world to the camera. COLMAP's always do.
    PoseAxes axes = PoseAxes::OpenCv;
    /// The poses are a body's, and this calibration says where the camera is on it: by EuRoC's
    /// T_BS, Kalibr's T_cam_imu, ORB-SLAM's IMU.T_b_c1, or a bare matrix from the camera to the
    /// body.
    std::filesystem::path mount = {};
};

/// Reads camera-to-world poses:
///
/// - A table whose header names the columns, in any order and among others, as EuRoC's does.
/// - Without a header, TUM's `time tx ty tz qx qy qz qw` or KITTI's 3x4 or 4x4 matrix on a line,
///   either with or without the time.
/// - Matrices with a row on each line, COLMAP's images.txt, or a folder with a file for each frame.
///
/// Unless `world_up` says otherwise, up is z for a table of quaternions, -y for a table of matrices
/// (whose world is the first camera's frame), and else the axis to which the cameras' tops point.
///
/// The poses are returned in a world turned so that z is up. Its x is the file's x where up is
/// along z, else the file's z: a KITTI path starts along x. Throws FileError, naming the line, for
/// anything that is not a rigid motion, and for a header that is not understood.
OCELLUS_IO_API Trajectory read_poses(const std::filesystem::path& file,
                                     std::optional<Axis> world_up = std::nullopt);

/// The same, with options.
OCELLUS_IO_API Trajectory read_poses(const std::filesystem::path& file,
                                     std::optional<Axis> world_up, const PoseOptions& options);

} // namespace ocellus::io
