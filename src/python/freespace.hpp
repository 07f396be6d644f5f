#pragma once

#include "session.hpp"

#include <ocellus/freespace.hpp>

#include <nanobind/stl/tuple.h>

#include <tuple>

namespace ocellus::python {

/// The fields of the Python class MapExtent: height, width, cell size, origin x and y, and yaw.
using ExtentFields = std::tuple<int, int, double, double, double, double>;

inline MapExtent to_extent(const ExtentFields& fields) {
    const auto& [height, width, cell_size, origin_x, origin_y, yaw] = fields;
    return {{width, height}, cell_size, origin_x, origin_y, yaw};
}

inline ExtentFields from_extent(const MapExtent& extent) {
    return {extent.size.height, extent.size.width, extent.cell_size,
            extent.origin_x,    extent.origin_y,   extent.yaw};
}

/// The rotation row by row, and the translation.
using PoseFields = std::pair<std::array<double, 9>, std::array<double, 3>>;

} // namespace ocellus::python
