#include "readers.hpp"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

namespace ocellus::codecs {
namespace {

class Capture final : public VideoStream {
public:
    bool open(const std::string& path) {
        path_ = path;
        return capture_.open(path, cv::CAP_FFMPEG) || capture_.open(path, cv::CAP_OPENCV_MJPEG);
    }

    double stated_frames() const override { return capture_.get(cv::CAP_PROP_FRAME_COUNT); }
    std::optional<std::int64_t> count_frames() const override {
        return codecs::count_frames(path_);
    }
    bool advance() override { return capture_.grab(); }

    cv::Mat frame() override {
        cv::Mat pixels;
        return capture_.retrieve(pixels) ? pixels : cv::Mat();
    }

private:
    std::string path_;
    cv::VideoCapture capture_;
};

cv::Mat decode_picture(std::string_view bytes) {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    return cv::imdecode({data, static_cast<int>(bytes.size())}, cv::IMREAD_UNCHANGED);
}

std::unique_ptr<VideoStream> open_video(const std::string& absolute_path) {
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    auto capture = std::make_unique<Capture>();
    return capture->open(absolute_path) ? std::move(capture) : nullptr;
}

} // namespace

extern "C" const Functions ocellus_codecs{decode_picture, open_video, decode_heif};

} // namespace ocellus::codecs
