// Which values of a picture are black and white: --range, else what its file states, else the
// library's rule.
#pragma once

#include <optional>

#include <opencv2/core/mat.hpp>

#include <ocellus/range.hpp>

namespace ocellus::cli {

/// --range, which holds for every picture of the run. It is set before any is read.
struct GivenRange {
    std::optional<ValueRange> range;
    /// The command's inputs are masks, in which black counts as zero.
    bool is_for_masks = false;
};
GivenRange& given_range();

/// With black at 0 and white at white_of() the result, which the library then takes as it is.
/// `stated_white` is the file's, or 0. The picture has 8-bit, 16-bit or float channels.
cv::Mat fit_to_range(const cv::Mat& picture, double stated_white = 0);

} // namespace ocellus::cli
