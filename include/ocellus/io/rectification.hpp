// Both cameras of a stereo calibration. docs/stereo.md lists the formats.
#pragma once

#include <ocellus/io/calibration.hpp>
#include <ocellus/stereo.hpp>

namespace ocellus::io {

/// How to rectify raw pictures of size `picture`: as the files say, or else by `rectification_of`.
/// Nullopt if they describe no raw pair of that size; Calibration::stereo then has the camera. The
/// files are those of `read_calibration`. If the baseline's unit had to be guessed, `unit_note`
/// gets a sentence to show to the user. Throws FileError naming the files and the cause.
OCELLUS_IO_API std::optional<Rectification>
read_rectification(const std::vector<std::filesystem::path>& files, Size picture,
                   const CalibrationOptions& options = {}, std::string* unit_note = nullptr);

} // namespace ocellus::io
