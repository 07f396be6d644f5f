#pragma once

#include "io/calibration/fields.hpp"
#include <ocellus/io/calibration.hpp>

namespace ocellus::io::detail {

/// What one file says, which may be only a part of a calibration.
struct CalibrationFile {
    Calibration calibration;
    bool is_right_camera = false;
};

/// Tells the format by the names that the file holds. Throws FileError for values that make no
/// sense.
CalibrationFile interpret_calibration(const Fields& fields);

} // namespace ocellus::io::detail
