#pragma once

#include <opencv2/core/mat.hpp>

#include <ocellus/depth.hpp>
#include <ocellus/opencv.hpp>

namespace ocellus::cli {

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
inline DeviceDepth upload_depth(Queue& queue, const cv::Mat& map, const DepthEncoding& encoding) {
    if (map.depth() == CV_8U) {
        return {queue.upload(view<std::uint8_t>(map)), encoding};
    }
    if (map.depth() == CV_16U) {
        return {queue.upload(view<std::uint16_t>(map)), encoding};
    }
    return {queue.upload(view<float>(map)), encoding};
}

} // namespace ocellus::cli
