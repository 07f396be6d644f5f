#pragma once

#include <ocellus/io/cloud.hpp>

#include <opencv2/core/mat.hpp>

#include <vector>

namespace ocellus::cli {

/// A canvas that shows each finite point in its colour (BGR). An organised cloud appears as its
/// sensor saw it; any other along the axis on which it is thinnest, without its farthest strays.
cv::Mat draw_cloud(const io::Cloud& cloud, const std::vector<cv::Vec3b>& colors);

/// For points that have no value to show.
inline cv::Vec3b no_value_color() {
    return cv::Vec3b::all(110);
}

} // namespace ocellus::cli
