#include "cli/engine/video.hpp"

#include <climits>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"

namespace ocellus::cli {

Video::Video(const std::filesystem::path& file) : file_(file) {
    first_bytes(file, 1); // names the cause if the file is empty or cannot be read
    stream_ = open_video(file);
    const double count = stream_->stated_frames();
    promised_ = count > 0 && count < INT_MAX ? static_cast<std::size_t>(count) : 0;
}

bool Video::advance() {
    if (stream_->advance()) {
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
    cv::Mat pixels = stream_->frame();
    if (pixels.empty()) {
        fail(file_, "frame " + std::to_string(frame_number()) + " is damaged");
    }
    return pixels;
}

} // namespace ocellus::cli
