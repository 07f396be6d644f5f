#include <exception>

#include "cli/files.hpp"
#include "cli/formats/png_codec.hpp"
#include "cli/layer_files/formats.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

PictureTags tags_of(png_structp png, png_infop info) {
    PictureTags tags;
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 length = 0;
    int compression = 0;
    if (png_get_iCCP(png, info, &name, &compression, &profile, &length) != 0) {
        tags.icc_profile.assign(profile, profile + length);
    }
    const cv::Size2d per_metre(png_get_x_pixels_per_meter(png, info),
                               png_get_y_pixels_per_meter(png, info));
    if (!per_metre.empty()) {
        tags.dots_per_inch = per_metre * kMetresPerInch;
    }
    return tags;
}

void set_tags(png_structp png, png_infop info, const PanoramaFile& how) {
    if (const std::string& profile = how.tags.icc_profile; !profile.empty()) {
        png_set_benign_errors(png, 1); // libpng has opinions on profiles that cameras write
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     reinterpret_cast<png_const_bytep>(profile.data()),
                     static_cast<png_uint_32>(profile.size()));
    }
    if (const auto& dots = how.tags.dots_per_inch) {
        png_set_pHYs(png, info, cv::saturate_cast<int>(dots->width / kMetresPerInch),
                     cv::saturate_cast<int>(dots->height / kMetresPerInch), PNG_RESOLUTION_METER);
    }
    if (how.position != cv::Point()) {
        png_set_oFFs(png, info, how.position.x, how.position.y, PNG_OFFSET_PIXEL);
    }
}

struct Sink {
    io::OutputFile output;
    std::exception_ptr failure;
};

void write_to_sink(png_structp png, png_bytep data, std::size_t count) {
    Sink& sink = *static_cast<Sink*>(png_get_io_ptr(png));
    try {
        sink.output.write(data, count);
        return;
    } catch (...) {
        sink.failure = std::current_exception();
    }
    png_error(png, "");
}

} // namespace

LayerFile describe_png(const fs::path& file) {
    const Stream stream = open_stream(file);
    PngCodec reader(PngCodec::Direction::Read);
    const bool is_read = reader.attempt([&](png_structp png, png_infop info) {
        png_init_io(png, stream.get());
        png_read_info(png, info);
    });
    if (!is_read) {
        fail(file, "is a truncated or damaged PNG file: " + reader.cause());
    }
    png_structp png = reader.png();
    png_infop info = reader.info();
    const int colors = png_get_color_type(png, info);
    LayerFile layer;
    layer.file = file;
    layer.format = FileFormat::Png;
    layer.box =
        checked_box(file, png_get_x_offset_pixels(png, info), png_get_y_offset_pixels(png, info),
                    png_get_image_width(png, info), png_get_image_height(png, info));
    layer.type = png_get_bit_depth(png, info) == 16 ? ChannelType::Uint16 : ChannelType::Uint8;
    layer.is_grey = (colors & PNG_COLOR_MASK_COLOR) == 0;
    layer.has_alpha =
        (colors & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    layer.tags = tags_of(png, info);
    return layer;
}

void write_png(const fs::path& file, const cv::Mat& pixels, const PanoramaFile& how) {
    Sink sink{io::OutputFile(file), nullptr};
    PngCodec writer(PngCodec::Direction::Write);
    const bool written = writer.attempt([&](png_structp png, png_infop info) {
        png_set_write_fn(png, &sink, write_to_sink, [](png_structp /*flushed*/) {});
        describe_for_png(png, info, pixels,
                         how.is_grey ? PNG_COLOR_TYPE_GRAY_ALPHA : PNG_COLOR_TYPE_RGBA);
        set_tags(png, info, how);
        png_write_info(png, info);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        png_set_swap(png);
#endif
        for (int y = 0; y < pixels.rows; ++y) {
            png_write_row(png, pixels.ptr(y));
        }
        png_write_end(png, nullptr);
    });
    if (sink.failure) {
        std::rethrow_exception(sink.failure);
    }
    if (!written) {
        fail(file, "cannot be written: " + writer.cause());
    }
    sink.output.commit();
}

} // namespace ocellus::cli
