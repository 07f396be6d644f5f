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
    const auto falls_short_of = [&](std::size_t count) {
        constexpr std::size_t kLenientParts = 10; // frames before the first key frame are lost
        return read_ + 1 + count / kLenientParts < count;
    };
    // The promise is often an estimate from the length and the rate, which a cut, a changing rate
    // or a longer sound track makes too high. The container's packets tell the truth.
    if (!falls_short_of(promised_)) {
        return false;
    }
    if (const auto held = stream_->count_frames();
        !held || falls_short_of(static_cast<std::size_t>(*held))) {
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
