// The rows that the tables of distances and of seams share.
#pragma once

#include "runtime/option_table.hpp"

#include <ocellus/distance.hpp>

namespace ocellus::detail {

/// The surface that the pixels lie on, and how distances on it are found.
OptionTable surface_options(DistanceGeometry& geometry, DistanceMethod& method);

/// Those, and the place of an image that is a crop of the sphere.
OptionTable region_options(DistanceGeometry& geometry, DistanceMethod& method);

} // namespace ocellus::detail
