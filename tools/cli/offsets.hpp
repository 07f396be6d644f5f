// The table that gives each layer of a panorama its place.
#pragma once

#include <filesystem>
#include <vector>

#include <opencv2/core/types.hpp>

#include <ocellus/io/offsets.hpp>

namespace ocellus::cli {

/// Reads the rows `file,x,y` of a table, and returns the offset of each of `layers`.
inline std::vector<cv::Point> read_offsets(const std::filesystem::path& table,
                                           const std::vector<std::filesystem::path>& layers) {
    std::vector<cv::Point> points;
    for (const auto& [x, y] : io::read_offsets(table, layers)) {
        points.emplace_back(x, y);
    }
    return points;
}

} // namespace ocellus::cli
