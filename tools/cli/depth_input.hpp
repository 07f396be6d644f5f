// Depth and disparity maps: what their values mean, and their way to the device.
#pragma once

#include <opencv2/core/mat.hpp>

#include "cli/camera_option.hpp"
#include <ocellus/depth.hpp>
#include <ocellus/opencv.hpp>

namespace ocellus::cli {

/// A map as it is stored, with what it takes to read it.
struct DepthInput {
    std::filesystem::path file;
    cv::Mat map;
    DepthEncoding encoding;
    Intrinsics camera;
};

enum class MapContent { Depth, Disparity, Cityscapes };

/// --camera, --input, --baseline and --scale.
class SensorOptions {
public:
    /// `called_depth` says that the user gives the maps under that name, as --depth.
    explicit SensorOptions(bool called_depth = false) : called_depth_(called_depth) {}

    void declare(Options& options);

    /// For prepare(). Throws a UsageError, naming the `maps`, if there is no --camera.
    void check(const std::string& maps) const;

    const CameraOption& camera() const { return camera_; }

    /// `map` is what read_depth() gave for `file`. Throws if it is not clear what it holds, or if
    /// the job's calibration does not suit it.
    [[nodiscard]] DepthInput interpret(const Job& job, const std::filesystem::path& file,
                                       const cv::Mat& map) const;

private:
    io::Calibration calibration_for(const Job& job) const;

    bool called_depth_;
    CameraOption camera_;
    std::optional<MapContent> content_;
    std::optional<double> scale_;
};

/// A DepthView that owns its pixels.
class DeviceDepth : public DepthView {
public:
    template <class T>
    DeviceDepth(const Image<T>& image, const DepthEncoding& encoding)
        : DepthView(image.view(), encoding), owner_(image.owner()) {}

private:
    std::shared_ptr<void> owner_;
};

/// Uploads what read_depth() returned.
DeviceDepth upload_depth(Queue& queue, const cv::Mat& map, const DepthEncoding& encoding);

} // namespace ocellus::cli
