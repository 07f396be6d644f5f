#pragma once

#include <filesystem>

namespace ocellus::cli {

/// Which files of a folder are wanted, told by extension. A file named outright is always taken.
enum class FileKind {
    PictureOrVideo,
    Picture,
    Mask,  ///< Pictures, .npy and NIfTI.
    Depth, ///< The formats that can hold a depth or disparity map.
    Cloud,
    Calibration,
    Volume, ///< TIFF, .npy and NIfTI.
    Nifti,
    DepthOrCloud,
};

bool has_kind(const std::filesystem::path& file, FileKind kind);
bool is_video(const std::filesystem::path& file);
bool is_nifti(const std::filesystem::path& file);

/// The file's name without its extension, of which .nii.gz is one.
std::filesystem::path stem_of(const std::filesystem::path& file);

/// "pictures", for messages.
const char* plural_name(FileKind kind);

} // namespace ocellus::cli
