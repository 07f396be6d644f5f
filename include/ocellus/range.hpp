// The range of a picture's values: which is black, and which is white.
//
// An 8-bit picture spans 0 to 255. The type of any other says little, so its values decide:
//
//   Values                                     Range
//   Within 0 to 1                              0 to 1
//   Whole numbers from 0                       The fewest of 8, 10, 12, ... bits that hold them
//   Fractions whose greatest is 64 to 255      0 to 255
//   Other fractions from 0                     0 to the greatest
//   Over half of -1 to 1, or of int8 or int16  That range
//   Other signed values                        The least to the greatest
//
// Operations that judge colour or contrast apply this rule by themselves. docs/files.md says more.
#pragma once

#include <ocellus/queue.hpp>

#include <optional>

namespace ocellus {

struct ValueRange {
    double black = 0;
    double white = 1;
};

/// The rule's range for a picture on the host. Alpha and values that are not finite do not count.
/// `stride` is the distance between rows in bytes; 0 means that they are packed.
OCELLUS_API ValueRange value_range(PixelFormat format, const void* pixels, Size size,
                                   std::size_t stride = 0);

/// The picture as floats from 0 to 1, which every operation takes as they are. Without a `range`,
/// the rule finds it. Values beyond it are clamped, and NaN is black. Does not wait.
OCELLUS_API Picture fit_range(Queue& queue, const PictureView& picture,
                              const std::optional<ValueRange>& range = {}, Picture reuse = {});

} // namespace ocellus
