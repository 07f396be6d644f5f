#include "cli/engine/video.hpp"

#include <climits>

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/videoio.hpp>

#include "io/input_file.hpp"

namespace ocellus::cli {

using io::detail::fail;

Video::Video(const std::filesystem::path& file)
    : file_(file), capture_(std::make_shared<cv::VideoCapture>()) {
    if (io::detail::InputFile(file).size() == 0) {
        fail(file, "is empty");
    }
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    // An absolute path is never taken for a URL or a pipeline.
    const std::string path = std::filesystem::absolute(file).string();
    if (!capture_->open(path, cv::CAP_FFMPEG) && !capture_->open(path, cv::CAP_OPENCV_MJPEG)) {
        fail(file, "is damaged, or is a kind of video that cannot be read");
    }
    const double count = capture_->get(cv::CAP_PROP_FRAME_COUNT);
    promised_ = count > 0 && count < INT_MAX ? static_cast<std::size_t>(count) : 0;
}

bool Video::advance() {
    if (capture_->grab()) {
        ++read_;
        return true;
    }
    if (read_ == 0) {
        fail(file_, "has no frame that can be read");
    }
    // Some containers only estimate the count, from the length and the rate.
    constexpr std::size_t kEstimateParts = 10;
    if (read_ + 1 + promised_ / kEstimateParts < promised_) {
        fail(file_, "seems truncated: it ends after " + std::to_string(read_) + " of " +
                        std::to_string(promised_) + " frames");
    }
    return false;
}

cv::Mat Video::frame() const {
    cv::Mat pixels;
    if (!capture_->retrieve(pixels)) {
        fail(file_, "frame " + std::to_string(frame_number()) + " is damaged");
    }
    return pixels;
}

} // namespace ocellus::cli
