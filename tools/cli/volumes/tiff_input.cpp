// TIFF stacks, through libtiff. Values are taken as they are stored: a palette's indices, and no
// turning or inverting.

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>

#include <opencv2/core/mat.hpp>

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/formats/tiff_file.hpp"
#include "cli/volumes/formats.hpp"
#include "cli/volumes/tiff_description.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;
using io::Element;

/// What all pages of a stack have in common.
struct Page {
    explicit Page(const TiffFile& tiff)
        : width(tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH).value_or(0)),
          height(tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH).value_or(0)),
          samples(tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL).value_or(1)),
          bits(tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE).value_or(1)),
          format(tag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT)),
          planes(tag<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples
                                                                                         : 1) {}

    auto fields() const { return std::tie(width, height, samples, bits, format, planes); }
    bool has_halves() const { return format == SAMPLEFORMAT_IEEEFP && bits == 16; }

    std::size_t width;
    std::size_t height;
    std::size_t samples;
    std::size_t bits;
    int format;
    std::size_t planes;
};

/// Unsigned samples of any width up to 16 bits are widened. Half floats are read as their bits.
Element element_of(const fs::path& file, const Page& page) {
    const bool is_signed = page.format == SAMPLEFORMAT_INT;
    if ((page.format == SAMPLEFORMAT_UINT && page.bits <= 16) || page.has_halves()) {
        return page.bits <= 8 ? Element::UInt8 : Element::UInt16;
    }
    if (is_signed && (page.bits == 8 || page.bits == 16)) {
        return page.bits == 8 ? Element::Int8 : Element::Int16;
    }
    if (page.format == SAMPLEFORMAT_IEEEFP && (page.bits == 32 || page.bits == 64)) {
        return page.bits == 64 ? Element::Float64 : Element::Float32;
    }
    if ((is_signed || page.format == SAMPLEFORMAT_UINT) && page.bits == 32) {
        return is_signed ? Element::Int32 : Element::UInt32;
    }
    if ((is_signed || page.format == SAMPLEFORMAT_UINT) && page.bits == 64) {
        return is_signed ? Element::Int64 : Element::UInt64;
    }
    fail(file,
         "has samples of " + std::to_string(page.bits) + " bits in a format that is not read");
}

/// Stores sample `index` of a decoded row at `to`, as an element of `bytes`.
void store_sample(const Page& page, const std::byte* row, std::size_t index, std::byte* to,
                  std::size_t bytes) {
    if (page.bits == 8 * bytes) {
        std::memcpy(to, row + index * bytes, bytes);
    } else {
        std::uint16_t value = 0;
        for (std::size_t bit = index * page.bits; bit < (index + 1) * page.bits; ++bit) {
            value = value << 1 | (std::to_integer<int>(row[bit / 8]) >> (7 - bit % 8) & 1);
        }
        const auto narrow = static_cast<std::uint8_t>(value);
        std::memcpy(to, bytes == 1 ? static_cast<const void*>(&narrow) : &value, bytes);
    }
}

void widen_halves(Stack& stack) {
    const auto [width, height, depth] = stack.frame.size;
    const cv::Size rows(width * stack.channels, height * depth);
    io::Array floats{Element::Float32, {}, std::vector<std::byte>(2 * stack.values.bytes.size())};
    cv::Mat(rows, CV_16F, stack.values.bytes.data())
        .convertTo(cv::Mat(rows, CV_32F, floats.bytes.data()), CV_32F);
    stack.values = std::move(floats);
}

class StackReader {
public:
    explicit StackReader(const fs::path& file)
        : file_(file), tiff_(open_tiff(file, "rm", &errors_)) {
        if (!tiff_) {
            fail(file, kDamagedTiff);
        }
    }

    Stack read(Axes axes) {
        const Page page(tiff_);
        StackDescription described = describe_stack(
            file_, tag<const char*>(tiff_, TIFFTAG_IMAGEDESCRIPTION).value_or(""),
            {tag<float>(tiff_, TIFFTAG_XRESOLUTION), tag<float>(tiff_, TIFFTAG_YRESOLUTION)},
            static_cast<int>(std::max<std::size_t>(page.samples, 1)));
        const std::vector<toff_t> pages = list_pages(page);
        const bool is_contiguous = pages.size() == 1 && described.may_be_contiguous;
        if (described.pages() == 1) {
            described.slices = pages.size();
        } else if (described.pages() != pages.size() && !is_contiguous) {
            fail(file_, "has " + std::to_string(pages.size()) + " pages, but its description has " +
                            std::to_string(described.pages()));
        }
        settle_axes(described, axes);

        // tifffile stores an array of three or four slices as the planes of one colour page.
        planes_are_slices_ =
            axes.slices && !axes.channels && described.pages() == 1 && page.planes > 1;
        if (planes_are_slices_) {
            note(file_.u8string() +
                 ": with --volume, the colour planes of its one page are its slices");
        }
        stack_ = stack_of(
            file_, {page.width, page.height, planes_are_slices_ ? page.planes : described.slices},
            planes_are_slices_ ? 1 : described.channels * page.samples, element_of(file_, page));
        if (stack_.channels > 1 && axes.slices && !axes.channels) {
            fail(file_,
                 "has " + std::to_string(stack_.channels) + " channels, and --volume takes one" +
                     (described.slices == 1 ? "; leave it out for a colour picture"
                                            : "; superpixels takes more with --channels all"));
        }
        stack_.frame.spacing = described.spacing;
        stack_.frame.unit = described.unit;
        stack_.frame.is_picture = !axes.slices;
        stack_.values.bytes.reserve(value_bytes(stack_));
        for (std::size_t number = 0; number < described.pages(); ++number) {
            const bool by_slice = described.channels_first;
            slice_ = by_slice ? number / described.channels : number % described.slices;
            channel_ =
                page.samples * (by_slice ? number % described.channels : number / described.slices);
            number < pages.size() ? read_page(page, pages[number]) : read_contiguous(page, number);
        }
        if (page.has_halves()) {
            widen_halves(stack_);
        }
        return std::move(stack_);
    }

private:
    /// Where the pages' tags lie. Thumbnails and the levels of a pyramid do not count.
    std::vector<toff_t> list_pages(const Page& first) {
        std::vector<toff_t> pages{TIFFCurrentDirOffset(tiff_.get())};
        while (TIFFLastDirectory(tiff_.get()) == 0) {
            if (TIFFReadDirectory(tiff_.get()) == 0) {
                fail(file_, kDamagedTiff);
            }
            if ((tag<std::uint32_t>(tiff_, TIFFTAG_SUBFILETYPE).value_or(0) &
                 FILETYPE_REDUCEDIMAGE) != 0) {
                continue;
            }
            if (Page(tiff_).fields() != first.fields()) {
                fail(file_, "is no stack: page " + std::to_string(pages.size() + 1) +
                                " differs from the first in size or type");
            }
            pages.push_back(TIFFCurrentDirOffset(tiff_.get()));
        }
        // A link that leads past the file's end counts as the last, with an error.
        if (errors_ > 0) {
            fail(file_, kDamagedTiff);
        }
        return pages;
    }

    /// Programs often mislabel a lone axis, so the user's word for it wins.
    void settle_axes(StackDescription& described, Axes axes) const {
        const std::uint64_t pages = described.pages();
        if (pages != std::max({described.slices, described.channels, described.times})) {
            if (described.times > 1) {
                fail(file_,
                     "is a series of " + std::to_string(described.times) +
                         " stacks, or has an axis without a name; save each stack by itself");
            }
            if (!axes.slices) {
                fail(file_, "has slices as well as channels, and so needs --volume");
            }
            return;
        }
        if (pages > 1 && !axes.slices && !axes.channels) {
            fail(file_, "has " + std::to_string(pages) + " pages, and so needs --volume");
        }
        const bool as_channels = !axes.slices || (axes.channels && described.channels > 1);
        if (!as_channels && described.slices != pages) {
            note(file_.u8string() +
                 " calls its pages channels or frames; with --volume they are slices");
        }
        described.slices = as_channels ? 1 : pages;
        described.channels = as_channels ? pages : 1;
        described.times = 1;
    }

    /// A strip is a tile as wide as the page.
    void read_page(const Page& page, toff_t offset) {
        TIFF* tiff = tiff_.get();
        if (TIFFSetSubDirectory(tiff, offset) == 0) {
            fail(file_, kDamagedTiff);
        }
        const int compression =
            tag<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE);
        if (TIFFIsCODECConfigured(compression) == 0) {
            fail(file_,
                 "has the compression " + std::to_string(compression) + ", which libtiff lacks");
        }
        if (compression == COMPRESSION_JPEG) {
            TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
        const bool tiled = TIFFIsTiled(tiff) != 0;
        const std::size_t columns =
            tiled ? tag<std::uint32_t>(tiff_, TIFFTAG_TILEWIDTH).value_or(0) : page.width;
        const std::size_t rows = std::min<std::size_t>(
            tag<std::uint32_t>(tiff_, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP)
                .value_or(page.height),
            page.height);
        const tmsize_t capacity =
            tiled ? TIFFVTileSize(tiff, static_cast<std::uint32_t>(rows)) : TIFFStripSize(tiff);
        const std::size_t row_bytes = (columns * page.samples / page.planes * page.bits + 7) / 8;
        if (columns == 0 || rows == 0 || capacity <= 0 || has_absurd_tiles(tiff_)) {
            fail(file_, kDamagedTiff);
        }
        // Not cleared, so a size that lies costs no memory.
        const std::unique_ptr<std::byte[]> tile(new std::byte[capacity]);
        for (std::size_t plane = 0; plane < page.planes; ++plane) {
            for (std::size_t y = 0; y < page.height; y += rows) {
                for (std::size_t x = 0; x < page.width; x += columns) {
                    const tmsize_t got =
                        tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane),
                                                    tile.get(), capacity)
                              : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane),
                                                     tile.get(), capacity);
                    const std::size_t height = std::min(rows, page.height - y);
                    if (got < static_cast<tmsize_t>(height * row_bytes)) {
                        fail(file_, kDamagedTiff);
                    }
                    for (std::size_t row = 0; row < height; ++row) {
                        store_row(page, &tile[row * row_bytes], x,
                                  std::min(columns, page.width - x), y + row, plane);
                    }
                }
            }
        }
    }

    /// ImageJ gives a stack of more than 4 GB no tags after those of the first page.
    void read_contiguous(const Page& page, std::size_t number) {
        const std::size_t bytes = page.bits / 8;
        std::vector<std::byte> row(page.width * page.samples * bytes);
        std::ifstream stream(file_, std::ios::binary);
        stream.seekg(static_cast<std::streamoff>(TIFFGetStrileOffset(tiff_.get(), 0) +
                                                 number * page.height * row.size()));
        const bool is_plain =
            tag<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE) ==
                COMPRESSION_NONE &&
            TIFFIsTiled(tiff_.get()) == 0 && page.planes == 1 && page.bits % 8 == 0;
        for (std::size_t y = 0; y < page.height; ++y) {
            if (!is_plain || !stream.read(reinterpret_cast<char*>(row.data()),
                                          static_cast<std::streamsize>(row.size()))) {
                fail(file_, kDamagedTiff);
            }
            for (auto sample = row.begin();
                 TIFFIsByteSwapped(tiff_.get()) != 0 && sample != row.end(); sample += bytes) {
                std::reverse(sample, sample + bytes);
            }
            store_row(page, row.data(), 0, page.width, y, 0);
        }
    }

    /// The values grow as they arrive, so tags that lie cost no memory.
    void store_row(const Page& page, const std::byte* row, std::size_t x, std::size_t columns,
                   std::size_t y, std::size_t plane) {
        const std::size_t bytes = io::element_bytes(stack_.values.element);
        const std::size_t voxel_bytes = stack_.channels * bytes;
        const std::size_t first =
            ((planes_are_slices_ ? plane : slice_) * page.height + y) * page.width + x;
        std::vector<std::byte>& values = stack_.values.bytes;
        values.resize(std::max(values.size(), (first + columns) * voxel_bytes));
        std::byte* to =
            &values[first * voxel_bytes + (planes_are_slices_ ? 0 : channel_ + plane) * bytes];
        const std::size_t samples = page.samples / page.planes;
        if (samples * page.bits == 8 * voxel_bytes) {
            std::memcpy(to, row, columns * voxel_bytes);
            return;
        }
        for (std::size_t column = 0; column < columns; ++column) {
            for (std::size_t sample = 0; sample < samples; ++sample) {
                store_sample(page, row, column * samples + sample,
                             to + column * voxel_bytes + sample * bytes, bytes);
            }
        }
    }

    const fs::path& file_;
    int errors_ = 0;
    TiffFile tiff_;
    Stack stack_;
    bool planes_are_slices_ = false;
    /// Where the page that is being read belongs.
    std::size_t slice_ = 0;
    std::size_t channel_ = 0;
};

} // namespace

Stack read_tiff_stack(const fs::path& file, Axes axes) {
    return StackReader(file).read(axes);
}

} // namespace ocellus::cli
