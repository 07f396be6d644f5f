#include "cli/file_kind.hpp"

#include <string>
#include <string_view>

#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

constexpr std::string_view kLosslessMaps = ".png .tif .tiff .pgm .pnm .pfm .exr ";
// GIF cannot be read, but it is a picture: to pass over it in silence would mislead.
constexpr std::string_view kOtherPictures =
    ".jpg .jpeg .jpe .jfif .webp .bmp .ppm .pam .pbm .jp2 .hdr .gif .heic .heif .avif ";
constexpr std::string_view kVideos = ".mp4 .m4v .mov .avi .mkv .webm .mpg .mpeg .wmv .mts .ogv ";
constexpr std::string_view kClouds = ".pcd .ply .las .laz .bin .npy .xyz .csv .pts .asc ";
constexpr std::string_view kCalibrations = ".yaml .yml .json .txt .xml ";

bool listed(const std::filesystem::path& file, std::string_view extensions) {
    const std::string extension = to_lower(file.extension().u8string());
    return !extension.empty() && extensions.find(extension + ' ') != std::string_view::npos;
}

} // namespace

bool is_video(const std::filesystem::path& file) {
    return listed(file, kVideos);
}

std::filesystem::path stem_of(const std::filesystem::path& file) {
    return listed(file, ".gz ") && listed(file.stem(), ".nii ") ? file.stem().stem() : file.stem();
}

bool is_nifti(const std::filesystem::path& file) {
    return listed(listed(file, ".gz ") ? file.stem() : file, ".nii ");
}

bool has_kind(const std::filesystem::path& file, FileKind kind) {
    const bool picture = listed(file, kLosslessMaps) || listed(file, kOtherPictures);
    switch (kind) {
    case FileKind::PictureOrVideo:
        return picture || is_video(file);
    case FileKind::Picture:
        return picture;
    case FileKind::Mask:
        return picture || listed(file, ".npy ") || is_nifti(file);
    case FileKind::Volume:
        return listed(file, ".tif .tiff .npy ") || is_nifti(file);
    case FileKind::Nifti:
        return is_nifti(file);
    case FileKind::Depth:
        return listed(file, kLosslessMaps) || listed(file, ".npy ");
    case FileKind::Cloud:
        return listed(file, kClouds);
    case FileKind::Calibration:
        return listed(file, kCalibrations);
    case FileKind::DepthOrCloud:
        return has_kind(file, FileKind::Depth) || has_kind(file, FileKind::Cloud);
    }
    return false;
}

const char* plural_name(FileKind kind) {
    switch (kind) {
    case FileKind::PictureOrVideo:
        return "pictures or videos";
    case FileKind::Volume:
    case FileKind::Nifti:
        return "volumes";
    case FileKind::Picture:
    case FileKind::Mask:
        return "pictures";
    case FileKind::Depth:
        return "depth or disparity maps";
    case FileKind::Cloud:
        return "point clouds";
    case FileKind::Calibration:
        return "calibration files";
    case FileKind::DepthOrCloud:
        return "depth or disparity maps, nor point clouds";
    }
    return "files";
}

} // namespace ocellus::cli
