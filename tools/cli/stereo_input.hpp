// Stereo pairs: their flags, their files, and their way to a disparity on the device.
#pragma once

#include <opencv2/core/mat.hpp>

#include "cli/camera_option.hpp"
#include <ocellus/stereo.hpp>

namespace ocellus::cli {

/// A pair as it is stored, with all that it takes to match it.
struct PairInput {
    std::string label;
    cv::Mat left, right;
    StereoOptions matching;
    bool is_checked = true;
    std::optional<Rectification> rectification = {}; ///< If the pictures are raw.
    std::optional<StereoCamera> camera = {};         ///< Of the disparity, if --camera is given.

    cv::Size disparity_size() const;
};

/// A pair's disparity on the device.
struct MatchedPair {
    Image<float> disparity;
    Picture left; ///< Rectified, as the disparity is.
};

/// For on_device(). Throws if the pair is swapped or not rectified.
[[nodiscard]] MatchedPair match_pair(Queue& queue, const PairInput& pair);

/// --right, and the flags of the matcher.
class PairOptions {
public:
    void declare(Options& options, bool is_required);

    bool given() const { return right_.given(); }
    const StereoOptions& matching() const { return matching_; }

    /// The job's picture and its right one. Throws if they differ in size, or if `camera` is given
    /// and does not suit them.
    [[nodiscard]] PairInput read(const Job& job, const CameraOption& camera) const;

private:
    std::filesystem::path right_file(const Job& job) const;

    Companion right_;
    StereoOptions matching_;
    bool is_unchecked_ = false;
};

} // namespace ocellus::cli
