#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include <opencv2/core/mat.hpp>

#include "codecs/codecs.hpp"

namespace ocellus::cli {

/// A video file's frames, upright and in order.
class Video {
public:
    /// Throws FileError if it cannot be opened.
    explicit Video(const std::filesystem::path& file);

    /// What the file's header says; 0 if it does not.
    std::size_t promised_frames() const { return promised_; }

    /// Moves to the next frame. At the end it returns false, or throws FileError if that is too
    /// soon.
    bool advance();
    std::size_t frame_number() const { return read_ - 1; }
    cv::Mat frame() const;

private:
    std::filesystem::path file_;
    std::unique_ptr<codecs::VideoStream> stream_;
    std::size_t promised_ = 0;
    std::size_t read_ = 0;
};

} // namespace ocellus::cli
