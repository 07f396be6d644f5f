// Stereo pairs: their flags, their files, and their way to a disparity on the device.
#pragma once

#include <opencv2/core/mat.hpp>

#include "cli/camera_option.hpp"
#include <ocellus/stereo.hpp>

namespace ocellus::cli {

/// A pair as it is stored, with what its calibration says.
struct PairInput {
    std::string label;
    cv::Mat left, right;
    std::optional<Rectification> rectification; ///< If the pictures are raw.
    std::optional<StereoCamera> camera;         ///< Of the disparity, if --camera is given.
};

/// A pair's disparity on the device.
struct MatchedPair {
    Image<float> disparity;
    Picture left; ///< Rectified, as the disparity is.
};

/// --right, and the flags of the matcher.
class PairOptions {
public:
    void declare(Options& options, bool is_required);

    bool given() const { return right_.given(); }
    const StereoOptions& matching() const { return matching_; }

    /// The job's picture and its right one. Throws if they differ in size, or if `camera` is given
    /// and does not suit them.
    [[nodiscard]] PairInput read(const Job& job, const CameraOption& camera) const;

    /// For on_device(). Throws if the pair is swapped or not rectified.
    [[nodiscard]] MatchedPair match(Queue& queue, const PairInput& pair) const;

private:
    std::filesystem::path right_file(const Job& job) const;
    void check(Queue& queue, const PairInput& pair, const PictureView& left,
               const PictureView& right) const;

    Companion right_;
    StereoOptions matching_;
    bool is_unchecked_ = false;
};

} // namespace ocellus::cli
