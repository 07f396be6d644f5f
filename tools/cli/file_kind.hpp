#pragma once

#include <filesystem>

namespace ocellus::cli {

/// Which files of a folder are wanted, told by extension. A file named outright is always taken.
enum class FileKind {
    PictureOrVideo,
    Picture,
    Mask,  ///< Pictures and .npy.
    Depth, ///< The formats that can hold a depth or disparity map.
    Cloud,
    Calibration,
};

bool has_kind(const std::filesystem::path& file, FileKind kind);
bool is_video(const std::filesystem::path& file);

/// "pictures", for messages.
const char* plural_name(FileKind kind);

} // namespace ocellus::cli
