// One frame's free space on the host, and the files that show it.
#pragma once

#include <ocellus/freespace.hpp>

#include <opencv2/core/mat.hpp>

#include <filesystem>
#include <vector>

namespace ocellus::cli::freespace {

struct Frame {
    Frame(Queue& queue, const FreeSpace& result);

    Ground ground;
    std::vector<Stixel> stixels;
    cv::Mat mask, free, polar;
    HostImage<std::uint8_t> map;
    MapExtent extent;
    std::vector<float> scan;
    std::vector<std::uint8_t> labels;
    int quarter_turns;
};

void write_boundary(const std::filesystem::path& file, const Frame& frame);
/// All beams of a sweep; of a picture, those from the first that saw anything to the last.
void write_scan(const std::filesystem::path& file, const Frame& frame);
void write_ground(const std::filesystem::path& file, const Ground& ground, const char* preset);

/// A top-down map in colour, with x up and y to the left.
cv::Mat draw_map(const cv::Mat& states);

/// The free area over `canvas`, coloured by distance, with the stixels, beside the map.
cv::Mat draw_preview(cv::Mat canvas, const Frame& frame);

/// A sweep's points from above, coloured by their labels, beside the map.
cv::Mat draw_sweep(const std::vector<Float3>& points, const Frame& frame);

/// A grey picture of a depth or disparity map, for when there is no photograph.
cv::Mat draw_depth(const cv::Mat& map, DepthEncoding::Kind kind);

} // namespace ocellus::cli::freespace
