// NIfTI-1 and NIfTI-2, in one file. The reference library makes sense of the header. zlib reads the
// voxels, because that library would take a.nii in place of a.nii.gz, and turn NaN into 0.

#include <nifti2_io.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/volumes/formats.hpp"
#include "cli/volumes/values.hpp"
#include <ocellus/io/file.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;
using io::Element;
using Gzip = std::unique_ptr<gzFile_s, decltype(&gzclose)>;
using Description = std::unique_ptr<nifti_image, decltype(&nifti_image_free)>;

constexpr const char* kDamaged = "is a truncated or damaged NIfTI file";
constexpr std::size_t kPieceBytes = 1 << 22;
/// After the header: four bytes that say whether extensions follow.
constexpr std::size_t kExtenderBytes = 4;

template <class Header> Header header_in(const std::string& bytes) {
    Header header{};
    std::memcpy(&header, bytes.data(), sizeof(header));
    return header;
}

template <class Header> std::string bytes_of(const Header& header) {
    return {reinterpret_cast<const char*>(&header), sizeof(header)};
}

Element element_of(const fs::path& file, int datatype) {
    constexpr std::array<std::pair<int, Element>, 10> kTypes{{{DT_UINT8, Element::UInt8},
                                                              {DT_INT8, Element::Int8},
                                                              {DT_UINT16, Element::UInt16},
                                                              {DT_INT16, Element::Int16},
                                                              {DT_UINT32, Element::UInt32},
                                                              {DT_INT32, Element::Int32},
                                                              {DT_UINT64, Element::UInt64},
                                                              {DT_INT64, Element::Int64},
                                                              {DT_FLOAT32, Element::Float32},
                                                              {DT_FLOAT64, Element::Float64}}};
    for (const auto& [code, element] : kTypes) {
        if (code == datatype) {
            return element;
        }
    }
    fail(file, std::string("has voxels of the type ") + nifti_datatype_string(datatype) +
                   ", which are not real numbers");
}

Stack stack_for(const fs::path& file, const nifti_image& image, Axes axes) {
    const auto side = [&](int axis) {
        return static_cast<std::uint64_t>(axis <= image.dim[0] ? image.dim[axis] : 1);
    };
    // The fourth axis is time and the fifth a vector's components; either may serve as bands.
    const std::uint64_t channels = std::max(side(4), side(5));
    if (std::min(side(4), side(5)) > 1 || side(6) > 1 || side(7) > 1) {
        fail(file, "has more than four axes");
    }
    if (channels > 1 && !axes.channels) {
        fail(file, "holds " + std::to_string(channels) +
                       " volumes; only superpixels --channels all takes more than one");
    }
    Stack stack =
        stack_of(file, {side(1), side(2), side(3)}, channels, element_of(file, image.datatype));
    stack.frame.is_picture = image.dim[0] < 3;
    stack.frame.unit =
        image.xyz_units != NIFTI_UNITS_UNKNOWN ? nifti_units_string(image.xyz_units) : "";
    return stack;
}

/// Distances are measured on the voxels' own grid, which such an affine does not describe.
void note_odd_affine(const fs::path& file, const nifti_image& image) {
    constexpr double kTolerance = 2e-3;
    const auto& affine = image.sto_xyz.m;
    for (int a = 0; a < 3 && image.sform_code > 0 && image.dim[0] >= 3; ++a) {
        for (int b = a; b < 3; ++b) {
            const double dot = affine[0][a] * affine[0][b] + affine[1][a] * affine[1][b] +
                               affine[2][a] * affine[2][b];
            const double scale = std::abs(image.pixdim[a + 1] * image.pixdim[b + 1]);
            if (std::abs(dot - (a == b ? scale : 0)) > kTolerance * scale) {
                note(file.u8string() + ": its affine is sheared, or disagrees with its spacing "
                                       "(pixdim); the spacing is used");
                return;
            }
        }
    }
}

/// The library's description replaces a spacing of zero with 1, so it is taken from the header.
template <class Header> void keep_header(Header header, bool is_swapped, Frame& frame) {
    if (is_swapped) {
        swap_nifti_header(&header, sizeof(header) == sizeof(nifti_1_header) ? 1 : 2);
    }
    for (int axis = 0; axis < std::min<int>(header.dim[0], 3); ++axis) {
        frame.spacing.at(axis) = std::abs(header.pixdim[axis + 1]);
    }
    frame.nifti_header = bytes_of(header);
}

/// The values grow as they arrive, so a header that lies costs no memory.
void read_voxels(const fs::path& file, const Gzip& stream, std::int64_t offset, Stack& stack) {
    std::vector<std::byte>& bytes = stack.values.bytes;
    const std::size_t total = value_bytes(stack);
    constexpr std::uintmax_t kBestDeflation = 1032;
    if (total / kBestDeflation > fs::file_size(file) ||
        gzseek(stream.get(), offset, SEEK_SET) < 0) {
        fail(file, kDamaged);
    }
    bytes.reserve(total);
    while (bytes.size() < total) {
        const std::size_t count = std::min(kPieceBytes, total - bytes.size());
        bytes.resize(bytes.size() + count);
        if (gzfread(&bytes[bytes.size() - count], 1, count, stream.get()) != count) {
            fail(file, kDamaged);
        }
    }
    // Reading on checks the sum at the stream's end.
    int status = Z_OK;
    gzgetc(stream.get());
    gzerror(stream.get(), &status);
    if (status != Z_OK) {
        fail(file, kDamaged);
    }
}

/// From one whole volume after another.
void interleave_channels(Stack& stack) {
    const std::size_t element = io::element_bytes(stack.values.element);
    const std::size_t voxels = stack.frame.size.voxels();
    std::vector<std::byte> interleaved(stack.values.bytes.size());
    for (std::size_t i = 0; i < voxels * stack.channels; ++i) {
        std::memcpy(&interleaved[(i % voxels * stack.channels + i / voxels) * element],
                    &stack.values.bytes[i * element], element);
    }
    stack.values.bytes = std::move(interleaved);
}

/// The header of a volume that came from another format.
std::string new_header(const fs::path& file, const Frame& frame) {
    const auto [width, height, depth] = frame.size;
    if (std::max({width, height, depth}) > INT16_MAX) {
        fail(file, "cannot hold a side of more than 32767 voxels: use --format npy or tiff");
    }
    const std::array<std::int64_t, 8> sides{
        frame.is_picture ? 2 : 3, width, height, depth, 1, 1, 1, 1};
    const std::unique_ptr<nifti_1_header, decltype(&std::free)> header(
        nifti_make_new_n1_header(sides.data(), DT_FLOAT32), std::free);
    const std::array rows{header->srow_x, header->srow_y, header->srow_z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        rows.at(axis)[axis] = static_cast<float>(frame.spacing.at(axis).value_or(1));
        header->pixdim[axis + 1] = rows.at(axis)[axis];
    }
    header->pixdim[0] = 1;
    header->sform_code = NIFTI_XFORM_ALIGNED_ANAT;
    for (const int unit : {NIFTI_UNITS_METER, NIFTI_UNITS_MM, NIFTI_UNITS_MICRON}) {
        header->xyzt_units = frame.unit == nifti_units_string(unit) ? unit : header->xyzt_units;
    }
    return bytes_of(*header);
}

/// Keeps where the voxels lie, and drops what described their values.
template <class Header> std::string for_floats(Header header) {
    header.dim[0] = std::min<int>(header.dim[0], 3);
    header.datatype = DT_FLOAT32;
    header.bitpix = 8 * sizeof(float);
    header.vox_offset = sizeof(header) + kExtenderBytes;
    header.scl_slope = 1;
    header.scl_inter = header.cal_min = header.cal_max = 0;
    header.intent_code = NIFTI_INTENT_NONE;
    header.intent_name[0] = header.descrip[0] = header.aux_file[0] = '\0';
    return bytes_of(header) + std::string(kExtenderBytes, '\0');
}

/// Compresses into a file that appears whole or not at all.
class GzipOutput {
public:
    explicit GzipOutput(const fs::path& file) : output_(file) {
        constexpr int kGzipWindow = MAX_WBITS + 16;
        if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~GzipOutput() { deflateEnd(&stream_); }

    void write(const void* data, std::size_t bytes) {
        for (std::size_t done = 0; done < bytes; done += kPieceBytes) {
            stream_.next_in = static_cast<Bytef*>(const_cast<void*>(data)) + done;
            stream_.avail_in = static_cast<uInt>(std::min(kPieceBytes, bytes - done));
            drain(Z_NO_FLUSH);
        }
    }

    void commit() {
        drain(Z_FINISH);
        output_.commit();
    }

private:
    void drain(int flush) {
        do {
            stream_.next_out = buffer_.data();
            stream_.avail_out = static_cast<uInt>(buffer_.size());
            deflate(&stream_, flush);
            output_.write(buffer_.data(), buffer_.size() - stream_.avail_out);
        } while (stream_.avail_out == 0);
    }

    io::OutputFile output_;
    z_stream stream_{};
    std::vector<Bytef> buffer_ = std::vector<Bytef>(kPieceBytes);
};

} // namespace

Stack read_nifti(const fs::path& file, Axes axes) {
    const Gzip stream(gzopen(file.u8string().c_str(), "rb"), gzclose);
    std::string start(sizeof(nifti_2_header), '\0');
    const std::size_t length = stream ? gzfread(start.data(), 1, start.size(), stream.get()) : 0;
    const int version =
        length >= sizeof(nifti_1_header) ? nifti_header_version(start.data(), length) : 0;
    if (version < 1) {
        fail(file, "is not a NIfTI file, or its header is damaged");
    }
    const auto first = header_in<nifti_1_header>(start);
    const auto second = header_in<nifti_2_header>(start);
    const Description image(version == 1 ? nifti_convert_n1hdr2nim(first, nullptr)
                                         : nifti_convert_n2hdr2nim(second, nullptr),
                            nifti_image_free);
    if (!image || (version == 1 ? first.magic : second.magic)[1] != '+') {
        fail(file, kDamaged);
    }
    Stack stack = stack_for(file, *image, axes);
    const bool is_swapped = image->byteorder != nifti_short_order();
    version == 1 ? keep_header(first, is_swapped, stack.frame)
                 : keep_header(second, is_swapped, stack.frame);
    note_odd_affine(file, *image);

    const auto least_offset =
        static_cast<std::int64_t>(stack.frame.nifti_header.size() + kExtenderBytes);
    read_voxels(file, stream, std::max(image->iname_offset, least_offset), stack);
    if (is_swapped && image->swapsize > 1) {
        nifti_swap_Nbytes(static_cast<std::int64_t>(stack.values.count()), image->swapsize,
                          stack.values.bytes.data());
    }
    if (image->scl_slope != 0 && (image->scl_slope != 1 || image->scl_inter != 0)) {
        stack.values = to_floats(stack.values, image->scl_slope, image->scl_inter);
    }
    if (stack.channels > 1) {
        interleave_channels(stack);
    }
    return stack;
}

void write_nifti(const fs::path& file, const Frame& frame, const float* values) {
    const std::string given =
        frame.nifti_header.empty() ? new_header(file, frame) : frame.nifti_header;
    const std::string header = given.size() == sizeof(nifti_1_header)
                                   ? for_floats(header_in<nifti_1_header>(given))
                                   : for_floats(header_in<nifti_2_header>(given));
    GzipOutput output(file);
    output.write(header.data(), header.size());
    output.write(values, frame.size.voxels() * sizeof(float));
    output.commit();
}

} // namespace ocellus::cli
