// The lens of a calibration: which model its keys name, and its coefficients.
#pragma once

#include "io/calibration/fields.hpp"
#include <ocellus/camera.hpp>

namespace ocellus::io::detail {

/// Fails if any key names a model that is not ours, or if keys disagree. `chosen` overrides them.
void check_lens_model(const Fields& fields, std::optional<LensModel> chosen);

/// The coefficients under any of their usual names, as a list or one by one.
Distortion read_distortion(const Fields& fields, std::optional<LensModel> chosen);

/// The same for a format that has its own name for the list.
Distortion read_distortion(const Fields& fields, std::optional<LensModel> chosen,
                           Fields::Names list);

} // namespace ocellus::io::detail
