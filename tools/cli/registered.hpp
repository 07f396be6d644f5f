#pragma once

#include <opencv2/core/mat.hpp>

#include <filesystem>

namespace ocellus::cli {

/// A picture at the size of the depth map that it is registered to, whose values stay as they were
/// measured. Throws a FileError, naming both files, unless the two have the same proportions.
cv::Mat registered_to(const cv::Mat& map, const std::filesystem::path& map_file,
                      const cv::Mat& picture, const std::filesystem::path& picture_file);

} // namespace ocellus::cli
