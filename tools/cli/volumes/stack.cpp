#include "cli/volumes/stack.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/volumes/formats.hpp"
#include <ocellus/io/file.hpp>
#include <ocellus/supervoxels.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

enum class Format { Tiff, Npy, Nifti, Other };

Format format_of(const fs::path& file) {
    constexpr std::size_t kSignatureBytes = 6;
    const std::string start = first_bytes(file, kSignatureBytes);
    if (starts_as_tiff(start)) {
        return Format::Tiff;
    }
    if (start == "\x93NUMPY") {
        return Format::Npy;
    }
    return is_nifti(file) ? Format::Nifti : Format::Other;
}

std::string shape_text(const std::vector<std::size_t>& shape) {
    std::string text;
    for (const std::size_t side : shape) {
        text += (text.empty() ? "" : ", ") + std::to_string(side);
    }
    return '(' + text + ')';
}

Stack read_npy_stack(const fs::path& file, Axes axes) {
    const std::vector<std::size_t> stored = io::read_npy_shape(file);
    std::vector<std::size_t> shape = stored;
    const std::size_t spatial = axes.slices && shape.size() > 2 ? 3 : 2;
    std::size_t channels = 1;
    if (shape.size() == spatial + 1 && (axes.channels || shape.back() == 1)) {
        channels = shape.back();
        shape.pop_back();
    }
    if (shape.size() != spatial) {
        fail(file, "has the shape " + shape_text(stored) +
                       "; (slices, height, width) needs --volume, and a further last axis of bands "
                       "needs superpixels --channels all");
    }
    if (channels > BandsView::kMaxChannels) {
        fail(file, "has the shape " + shape_text(stored) +
                       "; the bands are the last axis, and there may be 64");
    }
    shape.insert(shape.begin(), 3 - spatial, 1);
    Stack stack = stack_of(file, {shape[2], shape[1], shape[0]}, channels, io::Element::UInt8);
    stack.frame.is_picture = spatial == 2;
    stack.values = io::read_npy(file);
    return stack;
}

/// With x as the first axis and z as the last. A few slices at a time keep both sides in the cache.
template <class T> std::vector<T> transposed(const T* values, Size3 size) {
    constexpr std::size_t kSlices = 16;
    const auto [width, height, depth] = std::array<std::size_t, 3>{
        std::size_t(size.width), std::size_t(size.height), std::size_t(size.depth)};
    std::vector<T> result(size.voxels());
    for (std::size_t first = 0; first < depth; first += kSlices) {
        for (std::size_t y = 0; y < height; ++y) {
            for (std::size_t x = 0; x < width; ++x) {
                for (std::size_t z = first; z < std::min(first + kSlices, depth); ++z) {
                    result[(x * height + y) * depth + z] = values[(z * height + y) * width + x];
                }
            }
        }
    }
    return result;
}

template <class T> void write_npy_stack(const fs::path& file, const Frame& frame, const T* values) {
    const Size3 size = frame.size;
    std::vector<std::size_t> shape{std::size_t(size.depth), std::size_t(size.height),
                                   std::size_t(size.width)};
    shape.erase(shape.begin(), shape.begin() + (frame.is_picture ? 1 : 0));
    if (frame.nifti_header.empty()) {
        io::write_npy(file, {values, shape});
    } else {
        io::write_npy(file, {transposed(values, size).data(), {shape.rbegin(), shape.rend()}});
    }
}

} // namespace

Stack stack_of(const fs::path& file, const std::array<std::uint64_t, 3>& sides,
               std::uint64_t channels, io::Element element) {
    constexpr std::uint64_t kMaxSide = 1 << 20;
    const std::string size = shape_text({sides[2], sides[1], sides[0]});
    if (sides[0] == 0 || sides[1] == 0 || sides[2] == 0 || channels == 0) {
        fail(file, "has no voxels: its shape is " + size);
    }
    if (channels > BandsView::kMaxChannels) {
        fail(file, "has " + std::to_string(channels) + " bands, and there may be 64");
    }
    if (std::max({sides[0], sides[1], sides[2]}) > kMaxSide ||
        sides[0] * sides[1] * sides[2] >
            io::kMaxFileBytes / channels / io::element_bytes(element)) {
        fail(file, "is too large: its shape is " + size +
                       ", and a volume may have 16 GiB and sides of 1048576");
    }
    return {{{static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])}},
            static_cast<int>(channels),
            {element, {}, {}}};
}

std::size_t value_bytes(const Stack& stack) {
    return stack.frame.size.voxels() * stack.channels * io::element_bytes(stack.values.element);
}

bool is_stack_format(const fs::path& file) {
    return format_of(file) != Format::Other;
}

Stack read_stack(const fs::path& file, Axes axes) {
    switch (format_of(file)) {
    case Format::Tiff:
        return read_tiff_stack(file, axes);
    case Format::Npy:
        return read_npy_stack(file, axes);
    case Format::Nifti:
        return read_nifti(file, axes);
    case Format::Other:
        break;
    }
    fail(file, "is no volume: --volume reads TIFF stacks, NIfTI and .npy");
}

void check_is_picture(const fs::path& file, const std::string& options) {
    constexpr std::size_t kMostColorChannels = 4;
    if (format_of(file) != Format::Npy) {
        return;
    }
    const std::vector<std::size_t> shape = io::read_npy_shape(file);
    if (shape.size() > 3 || (shape.size() == 3 && shape[2] > kMostColorChannels)) {
        fail(file, "is not a picture: its shape is " + shape_text(shape) + "; see " + options);
    }
    if (shape.size() == 3 && shape[2] > 1) {
        note("an array of the shape (height, width, " + std::to_string(shape[2]) +
             ") is read as a picture with channels; to read it otherwise, see " + options);
    }
}

void write_stack(const fs::path& file, const Frame& frame, const float* values) {
    if (is_nifti(file)) {
        write_nifti(file, frame, values);
    } else if (file.extension() == ".tiff") {
        write_tiff_stack(file, frame, values);
    } else {
        write_npy_stack(file, frame, values);
    }
}

void write_stack(const fs::path& file, const Frame& frame, const std::int32_t* values) {
    write_npy_stack(file, frame, values);
}

void write_stack(const fs::path& file, const Frame& frame, const std::int64_t* values) {
    write_npy_stack(file, frame, values);
}

std::size_t index_in_npy(const Frame& frame, std::size_t voxel) {
    const auto [width, height, depth] = frame.size;
    const std::size_t row = voxel / width;
    return frame.nifti_header.empty()
               ? voxel
               : (voxel % width * height + row % height) * depth + row / height;
}

} // namespace ocellus::cli
