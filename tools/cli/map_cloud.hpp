#pragma once

#include <ocellus/io/cloud.hpp>

#include <opencv2/core/mat.hpp>

namespace ocellus::cli {

/// The points of a map (CV_32FC3) that are not NaN, with their `colors` (BGR) and `normals` unless
/// those are empty. Viewers mishandle NaN, so a point without a normal gets a zero one.
io::Cloud to_cloud(const cv::Mat& points, const cv::Mat& colors, const cv::Mat& normals = {});

} // namespace ocellus::cli
