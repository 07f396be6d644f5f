// The stages of stereo matching, in their order.
#pragma once

#include "runtime/operation.hpp"

#include <ocellus/stereo.hpp>

namespace ocellus::detail {

#include "depth/stereo/settings.h"

/// Refuses pictures of two sizes, or of too long a side.
void check_pair_sizes(std::string_view operation, Size left, Size right);

/// A program of cl/depth/stereo whose work-items take `lanes` pixels of a row each.
struct LaneProgram : Program {
    LaneProgram(Queue& queue, std::string_view path)
        : Program(queue, path, {{"LANES", tuned(queue, tuning_table::kStereoLanes)}}),
          lanes(tuned(queue, tuning_table::kStereoLanes)) {}

    Range covering(int width, int height) const { return items(ceil_div(width, lanes), height); }

    int lanes;
};

/// Both pictures in 16-bit grey, with borders.
struct GreyPair {
    Buffer<std::int32_t> left, right;
    /// The bits that the left picture uses; null for a picture of bytes.
    Buffer<std::int32_t> used_bits;
};
GreyPair make_grey(Queue& queue, const PictureView& left, const PictureView& right);

/// Laid out as cl/depth/stereo/layout.h says.
struct Features {
    Buffer<std::int32_t> left, right, penalties, textures;
};
Features describe_pair(Queue& queue, const Matching& matching, const GreyPair& grey);

/// The words of cl/depth/stereo/winner.h for the left picture, and the right one's lowest bids.
struct Winners {
    Image<std::int32_t> left, bids;
};
Winners find_winners(Queue& queue, const Matching& matching, const Features& features);

} // namespace ocellus::detail
