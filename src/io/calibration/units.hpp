// The units that a calibration states for its depth maps and its baseline.
#pragma once

#include "io/calibration/fields.hpp"

namespace ocellus::io::detail {

/// The stored value per metre, from whichever keys give it. Fails if a key seems to give it but
/// cannot be understood, or if keys disagree.
std::optional<double> read_depth_scale(const Fields& fields);

/// In metres, from the keys that give it as one number.
std::optional<double> read_baseline(const Fields& fields);

} // namespace ocellus::io::detail
