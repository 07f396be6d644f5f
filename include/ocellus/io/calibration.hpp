// Camera calibration files. docs/cameras.md lists the formats.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <ocellus/camera.hpp>
#include <ocellus/export.hpp>
#include <ocellus/types.hpp>

namespace ocellus::io {

/// What one calibration file, or a left and a right one, say about the left (or only) camera.
struct OCELLUS_IO_API Calibration {
    struct Camera {
        Intrinsics intrinsics;
        std::optional<Size> size; ///< Of its pictures, if stated.
        std::string name = {};    ///< Its section of the file, among `alternatives`.
    };

    std::string source;                    ///< The files' names, for messages.
    std::optional<Camera> raw;             ///< The camera matrix K with its distortion.
    std::optional<Camera> rectified;       ///< The projection matrix P.
    std::optional<double> baseline;        ///< Metres.
    double disparity_offset = 0;           ///< Pixels.
    std::optional<double> depth_scale;     ///< Stored value per metre.
    std::optional<double> disparity_scale; ///< Stored value per pixel of disparity.
    /// Set when the baseline's length unit had to be guessed: a sentence to show to the user.
    std::string unit_note;
    /// How the files were read, such as "Kalibr": a phrase to show to the user.
    std::string description = {};
    /// All cameras of a file in which none comes first, such as a sensor's streams and sizes. The
    /// picture's size then picks among these, in place of `raw` and `rectified`.
    std::vector<Camera> alternatives = {};

    /// The camera of a picture or depth map: K with its distortion, or P if there is no K or only P
    /// is for this size. Throws FileError if the calibration is for another picture size.
    Intrinsics intrinsics(Size picture) const;

    /// The cameras of a disparity map: P, or K if it has no distortion. Throws FileError if there
    /// is neither, no baseline, or the calibration is for another picture size.
    StereoCamera stereo(Size picture) const;
};

struct CalibrationOptions {
    std::optional<double> baseline; ///< Metres; overrides the files.
    /// Stored value per metre; overrides the files.
    std::optional<double> depth_scale = {};
    /// The model that the coefficients belong to; overrides the files.
    std::optional<LensModel> lens = {};
    /// Which of a file's cameras to read, such as "cam1", "depth" or COLMAP's "2".
    std::string camera_name = {};
    /// The pictures are rectified already: use P, or else K without its distortion.
    bool rectified = false;
};

/// Reads one file, or two that belong together (left and right, or intrinsics and extrinsics). The
/// format is told by content. Throws FileError naming the file and the cause.
OCELLUS_IO_API Calibration read_calibration(const std::vector<std::filesystem::path>& files,
                                            const CalibrationOptions& options = {});

OCELLUS_IO_API Calibration read_calibration(const std::filesystem::path& file,
                                            const CalibrationOptions& options = {});

} // namespace ocellus::io
