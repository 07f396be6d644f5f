#pragma once

// What operations on pictures need beyond runtime/operation.hpp.

#include "runtime/operation.hpp"

namespace ocellus::detail {

/// How many columns and rows of tiles cover an image of `size`.
inline Size grid_over(Size size, Size tile) {
    return {ceil_div(size.width, tile.width), ceil_div(size.height, tile.height)};
}

inline Size grid_over(Size size, int side) {
    return grid_over(size, {side, side});
}

/// Makes `output` a picture of `format` and `size`, keeping the caller's if it fits.
inline void reuse_or_allocate(Queue& queue, Picture& output, PixelFormat format, Size size) {
    if (output.size() != size || output.format() != format) {
        output = Picture(); // lets the pool offer the old block again
        output = queue.picture(format, size);
    }
}

} // namespace ocellus::detail
