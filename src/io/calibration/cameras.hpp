// Files that describe several cameras: a rig, or a sensor's streams and sizes.
#pragma once

#include "io/calibration/formats.hpp"

namespace ocellus::io::detail {

/// The cameras' sections of `fields`, such as "cam0" and "cam1"; empty if it has only one camera.
std::vector<std::string> camera_sections(const Fields& fields);

/// The fields of the camera that `name` names, or else of a rig's first. Fails if that is not
/// clear.
Fields one_camera(const Fields& fields, const std::string& name);

/// What the file says of the chosen camera. Where none is chosen and none comes first, all become
/// the calibration's `alternatives`.
CalibrationFile interpret_cameras(const Fields& fields, const CalibrationOptions& options);

} // namespace ocellus::io::detail
