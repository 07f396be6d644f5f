// The table that gives each layer of a panorama its place.
#pragma once

#include <filesystem>
#include <vector>

#include <opencv2/core/types.hpp>

namespace ocellus::cli {

/// Reads the rows `file,x,y` of a table, and returns the offset of each of `layers`.
std::vector<cv::Point> read_offsets(const std::filesystem::path& table,
                                    const std::vector<std::filesystem::path>& layers);

} // namespace ocellus::cli
