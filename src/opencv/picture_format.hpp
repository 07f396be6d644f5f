#pragma once

#include <ocellus/picture.hpp>

namespace ocellus::detail {

/// The format of a grey, BGR or BGRA matrix. Throws InvalidArgument, naming any other type.
PixelFormat picture_format(int dimensions, int type);

} // namespace ocellus::detail
