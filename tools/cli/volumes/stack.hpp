// Volumes and pictures of many bands as files hold them: TIFF stacks, NIfTI and .npy. The format is
// told by content. Every failure is a FileError that names the file.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include <ocellus/io/array.hpp>
#include <ocellus/volume.hpp>

namespace ocellus::cli {

/// Which axes the user says that a file has, beside x and y.
struct Axes {
    bool slices = false;
    bool channels = false;
};

/// Where a volume's voxels lie. Results are written with their input's.
struct Frame {
    Size3 size;
    /// Along x, y and z, as far as the file states it.
    std::array<std::optional<double>, 3> spacing{};
    /// ImageJ's name for the spacing's unit, if it is known.
    std::string unit{};
    /// A NIfTI file's header, in the host's byte order; otherwise empty.
    std::string nifti_header{};
    /// The array has only two axes.
    bool is_picture = false;
};

struct Stack {
    Frame frame;
    int channels = 1;
    /// By slice, row, column and channel. Its shape is not kept.
    io::Array values;
};

/// Whether read_stack knows the file's format.
bool is_stack_format(const std::filesystem::path& file);

/// Refuses a file with axes that are not among `axes`, by the option that would allow them.
Stack read_stack(const std::filesystem::path& file, Axes axes);

/// For a file that is about to be read as a picture: refuses an .npy file that can only be a
/// volume, and notes one that could be. `options` names the ways to read it otherwise.
void check_is_picture(const std::filesystem::path& file, const std::string& options);

/// Writes one value for each voxel, whole or not at all, by the extension: .npy, or for floats also
/// .tiff and .nii.gz. An .npy file has the axes of the input's array: nibabel's for NIfTI.
void write_stack(const std::filesystem::path& file, const Frame& frame, const float* values);
void write_stack(const std::filesystem::path& file, const Frame& frame, const std::int32_t* values);
void write_stack(const std::filesystem::path& file, const Frame& frame, const std::int64_t* values);

/// Where the voxel numbered (z * height + y) * width + x lies in an .npy file of `frame`.
std::size_t index_in_npy(const Frame& frame, std::size_t voxel);

} // namespace ocellus::cli
