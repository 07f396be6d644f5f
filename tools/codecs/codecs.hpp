// OpenCV's readers of videos and of the rarer picture formats. They bring some 240 libraries with
// them, which take a third of a second to load, so the command opens this module only on need.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <opencv2/core/mat.hpp>

namespace ocellus::codecs {

class VideoStream {
public:
    VideoStream() = default;
    virtual ~VideoStream() = default;
    VideoStream(const VideoStream&) = delete;
    VideoStream& operator=(const VideoStream&) = delete;
    VideoStream(VideoStream&&) = delete;
    VideoStream& operator=(VideoStream&&) = delete;

    /// What the header says, which may be nonsense.
    virtual double stated_frames() const = 0;
    /// Moves to the next frame without decoding it. False at the end.
    virtual bool advance() = 0;
    /// Empty if it is damaged.
    virtual cv::Mat frame() = 0;
};

struct Functions {
    /// The stored values; empty if the format is unknown or the file damaged.
    cv::Mat (*decode_picture)(std::string_view bytes);
    /// Null if it cannot be opened.
    std::unique_ptr<VideoStream> (*open_video)(const std::string& absolute_path);
};

/// The name under which the module exports its Functions.
constexpr const char* kSymbol = "ocellus_codecs";

} // namespace ocellus::codecs
