#pragma once

#include "cli/camera_option.hpp"
#include "cli/depth_input.hpp"

namespace ocellus::cli {

/// A depth map that is registered to a picture, with what it takes to read it.
struct RegisteredDepth {
    std::filesystem::path file;
    cv::Mat map;
    DepthEncoding encoding;
    Intrinsics camera;
};

/// --depth, --camera, --input, --baseline and --scale, for a command whose inputs are the pictures.
class RgbdOptions {
public:
    /// Returns --depth, on which to call required().
    Option& declare(Options& options);

    [[nodiscard]] bool given() const { return depth_.given(); }

    /// For prepare(). Throws a UsageError, naming the depth, if it has no --camera.
    void check() const;

    /// Throws, naming the files, if the map is a colour rendering or has no known scale, or if its
    /// size is not the picture's.
    [[nodiscard]] RegisteredDepth read(const Job& job, const cv::Mat& picture) const;

private:
    Companion depth_;
    std::string depth_name_;
    CameraOption camera_;
    DepthEncoding::Kind kind_ = DepthEncoding::Kind::Depth;
    std::optional<double> scale_;
};

} // namespace ocellus::cli
