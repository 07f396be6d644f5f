// What the module takes from other libraries than OpenCV.
#pragma once

#include "codecs.hpp"

namespace ocellus::codecs {

/// Functions::decode_heif, by libheif.
HeifPicture decode_heif(std::string_view bytes, const std::function<void(cv::Size)>& check_size);

/// VideoStream::count_frames, by FFmpeg's libavformat.
std::optional<std::int64_t> count_frames(const std::string& absolute_path);

} // namespace ocellus::codecs
