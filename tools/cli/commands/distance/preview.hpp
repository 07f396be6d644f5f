#pragma once

#include <opencv2/core/mat.hpp>

namespace ocellus::cli {

/// Distances on a colour scale, with contour lines, and the sites or their outline in white.
cv::Mat draw_distances(const cv::Mat& distance);

} // namespace ocellus::cli
