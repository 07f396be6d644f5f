#pragma once

#include "session.hpp"

#include <ocellus/depth.hpp>

namespace ocellus::python {

/// A depth or disparity map with all that gives it meaning.
struct DepthInput {
    Memory map;
    DepthEncoding encoding;
    Intrinsics camera;

    DepthView view() const;
};

/// From and to the fields of the Python class Intrinsics.
Intrinsics to_intrinsics(nb::handle camera);
nb::tuple from_intrinsics(const Intrinsics& camera);

} // namespace ocellus::python
