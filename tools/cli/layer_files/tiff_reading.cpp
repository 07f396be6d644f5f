#include <opencv2/core/utility.hpp>

#include "cli/files.hpp"
#include "cli/formats/tiff_file.hpp"
#include "cli/layer_files/formats.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

class Page {
public:
    Page(const fs::path& file, int number) : tiff_(open_tiff(file)) {
        if (!tiff_ || (number > 0 && TIFFSetDirectory(get(), static_cast<tdir_t>(number)) == 0)) {
            fail(file, kDamagedTiff);
        }
    }

    TIFF* get() const { return tiff_.get(); }

    template <class T> T tag(std::uint32_t name, T otherwise) const {
        return cli::tag<T>(tiff_, name).value_or(otherwise);
    }

    int bits() const { return tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1); }
    int samples() const { return tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1); }
    int colors() const { return tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK); }

    bool has_straight_alpha() const {
        std::uint16_t count = 0;
        std::uint16_t* kinds = nullptr;
        return TIFFGetField(get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count == 1 &&
               kinds[0] == EXTRASAMPLE_UNASSALPHA;
    }

private:
    TiffFile tiff_;
};

std::optional<ChannelType> type_of(const Page& page) {
    const int format = page.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format == SAMPLEFORMAT_IEEEFP) {
        return ChannelType::Float32;
    }
    if (format != SAMPLEFORMAT_UINT || (page.bits() > 8 && page.bits() != 16)) {
        return std::nullopt;
    }
    return page.bits() == 16 ? ChannelType::Uint16 : ChannelType::Uint8;
}

LayerFile describe(const fs::path& file, const Page& page, int number) {
    LayerFile layer;
    layer.file = file;
    layer.page = number;
    layer.type = type_of(page);
    layer.is_grey = page.colors() == PHOTOMETRIC_MINISBLACK && page.samples() <= 2;
    layer.has_alpha = page.samples() % 2 == 0 && page.colors() != PHOTOMETRIC_SEPARATED;

    // A position is stored in the unit of the resolution.
    const cv::Size2d resolution(page.tag(TIFFTAG_XRESOLUTION, 0.0F),
                                page.tag(TIFFTAG_YRESOLUTION, 0.0F));
    const bool has_resolution = resolution.width > 0 && resolution.height > 0;
    const cv::Size2d scale = has_resolution ? resolution : cv::Size2d(1, 1);
    layer.box = checked_box(file, double{page.tag(TIFFTAG_XPOSITION, 0.0F)} * scale.width,
                            double{page.tag(TIFFTAG_YPOSITION, 0.0F)} * scale.height,
                            page.tag(TIFFTAG_IMAGEWIDTH, 0U), page.tag(TIFFTAG_IMAGELENGTH, 0U));
    if (has_resolution) {
        const int unit = page.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        layer.tags.dots_per_inch =
            resolution * (unit == RESUNIT_CENTIMETER ? 100 * kMetresPerInch : 1);
    }

    std::uint32_t length = 0;
    const char* profile = nullptr;
    if (TIFFGetField(page.get(), TIFFTAG_ICCPROFILE, &length, &profile) == 1) {
        layer.tags.icc_profile.assign(profile, length);
    }
    return layer;
}

bool is_in_rgba_strips(const Page& page, const cv::Mat& rgba) {
    const cv::Size2l size(page.tag(TIFFTAG_IMAGEWIDTH, 0U), page.tag(TIFFTAG_IMAGELENGTH, 0U));
    return TIFFIsTiled(page.get()) == 0 && size == cv::Size2l(rgba.size()) &&
           page.colors() == PHOTOMETRIC_RGB && page.samples() == 4 && page.has_straight_alpha() &&
           page.bits() == 8 * static_cast<int>(rgba.elemSize1()) &&
           page.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) ==
               PLANARCONFIG_CONTIG &&
           page.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) == ORIENTATION_TOPLEFT;
}

} // namespace

std::vector<LayerFile> list_tiff_layers(const fs::path& file) {
    const Page page(file, 0);
    std::vector<LayerFile> layers;
    for (int number = 0;; ++number) {
        const bool is_thumbnail = (page.tag(TIFFTAG_SUBFILETYPE, 0U) & FILETYPE_REDUCEDIMAGE) != 0;
        if (!is_thumbnail || number == 0) {
            layers.push_back(describe(file, page, number));
        }
        if (TIFFLastDirectory(page.get()) != 0) {
            return layers;
        }
        if (TIFFReadDirectory(page.get()) == 0) {
            fail(file, kDamagedTiff);
        }
    }
}

bool read_tiff_strips(const LayerFile& layer, const cv::Mat& rgba) {
    const Page header(layer.file, layer.page);
    if (!is_in_rgba_strips(header, rgba)) {
        return false;
    }
    const auto height = static_cast<std::uint32_t>(rgba.rows);
    const auto rows =
        static_cast<int>(std::clamp(header.tag(TIFFTAG_ROWSPERSTRIP, height), 1U, height));
    // A handle decodes one strip at a time, so each thread opens its own.
    const auto decode = [&](const cv::Range& strips) {
        const Page page(layer.file, layer.page);
        for (int strip = strips.start; strip < strips.end; ++strip) {
            const cv::Mat part =
                rgba.rowRange(strip * rows, std::min((strip + 1) * rows, rgba.rows));
            const auto bytes = static_cast<tmsize_t>(part.total() * part.elemSize());
            if (TIFFReadEncodedStrip(page.get(), static_cast<std::uint32_t>(strip), part.data,
                                     bytes) != bytes) {
                fail(layer.file, kDamagedTiff);
            }
        }
    };
    cv::parallel_for_({0, (rgba.rows - 1) / rows + 1}, decode, 4 * cv::getNumThreads());
    return true;
}

} // namespace ocellus::cli
