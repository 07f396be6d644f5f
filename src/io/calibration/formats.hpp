#pragma once

#include "io/calibration/fields.hpp"
#include <ocellus/io/calibration.hpp>

namespace ocellus::io::detail {

/// What one file says, which may be only a part of a calibration.
struct CalibrationFile {
    Calibration calibration;
    bool is_right_camera = false;
};

/// For the fields of one camera or one pair. Tells the format by their names, and throws FileError
/// for values that make no sense. The depth unit is left to units.hpp.
CalibrationFile interpret_calibration(const Fields& fields, const CalibrationOptions& options = {});

} // namespace ocellus::io::detail
