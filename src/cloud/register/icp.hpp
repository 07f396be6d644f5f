#pragma once

#include "cloud/register/matcher.hpp"

namespace ocellus::detail {

/// Steps from `options.initial` until the estimate settles, and judges it. `options.max_distance`
/// must be set, and both clouds must hold points.
Alignment iterate_closest_points(Queue& queue, const Scan& source, const Scan& target,
                                 const Bulk& bulk, const RegisterOptions& options);

} // namespace ocellus::detail
