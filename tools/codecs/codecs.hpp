// The readers of videos and of the rarer picture formats. They bring some 240 libraries with
// them, which take a third of a second to load, so the command opens this module only on need.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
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
    /// Goes through the whole file without decoding it. Nullopt if it ends sooner than it says.
    virtual std::optional<std::int64_t> count_frames() const = 0;
    /// Moves to the next frame without decoding it. False at the end.
    virtual bool advance() = 0;
    /// Empty if it is damaged.
    virtual cv::Mat frame() = 0;
};

struct HeifPicture {
    cv::Mat pixels; ///< RGB or RGBA, upright.
    int bits = 0;   ///< How many of each value's are used.
};

struct Functions {
    /// The stored values; empty if the format is unknown or the file damaged.
    cv::Mat (*decode_picture)(std::string_view bytes);
    /// Null if it cannot be opened.
    std::unique_ptr<VideoStream> (*open_video)(const std::string& absolute_path);
    /// HEIC and AVIF. Calls `check_size` before it decodes, and throws libheif's own causes as
    /// std::runtime_error.
    HeifPicture (*decode_heif)(std::string_view bytes,
                               const std::function<void(cv::Size)>& check_size);
};

/// The name under which the module exports its Functions.
constexpr const char* kSymbol = "ocellus_codecs";

} // namespace ocellus::codecs
