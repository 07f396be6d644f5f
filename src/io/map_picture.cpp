#include "io/map_picture.hpp"

#include "io/input_file.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

#ifdef OCELLUS_HAS_PNG
#include <png.h>
#endif

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace ocellus::io::detail {
namespace {

namespace fs = std::filesystem;

HostImage<double> read_png(const fs::path& file) {
#ifdef OCELLUS_HAS_PNG
    // Deflate packs at most this many pixels of one bit into a byte.
    constexpr std::uint64_t kPixelsPerByte = 1032 * 8;
    constexpr int kWhite = 255;
    const std::string bytes = read_file(file);
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, void (*)(png_imagep)> cleanup(&png, png_image_free);
    const auto check = [&](bool succeeded) {
        if (!succeeded) {
            fail(file, std::string("is a damaged PNG: ") + static_cast<const char*>(png.message));
        }
    };
    check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0);
    check_picture_size(file, png.width, png.height);
    if (std::uint64_t{png.width} * png.height > kPixelsPerByte * bytes.size()) {
        fail(file, "is a PNG that is too short for its size");
    }
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // or 16-bit values would be brightened
    const HostImage<Rgba8> pixels({static_cast<int>(png.width), static_cast<int>(png.height)});
    check(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr) != 0);
    HostImage<double> shades(pixels.size());
    std::transform(pixels.begin(), pixels.end(), shades.begin(), [](Rgba8 pixel) {
        return pixel.a == kWhite ? (pixel.r + pixel.g + pixel.b) / (3.0 * kWhite) : std::nan("");
    });
    return shades;
#else
    fail(file, "is a PNG, and Ocellus was built without libpng; save it as a PGM");
#endif
}

} // namespace

HostImage<double> read_map_picture(const fs::path& file) {
    if (InputFile(file).peek(4) == "\x89PNG") {
        return read_png(file);
    }
    double white = 0;
    const Array picture = read_netpbm(file, &white);
    if (picture.element == Element::Float32) {
        fail(file, "holds floats, so it is not a map's picture");
    }
    const std::vector<double> values = picture.to_doubles();
    const std::size_t channels = picture.shape.size() == 2 ? 1 : picture.shape[2];
    const int colors = channels < 3 ? 1 : 3;
    const bool has_alpha = channels % 2 == 0;
    HostImage<double> shades(
        {static_cast<int>(picture.shape[1]), static_cast<int>(picture.shape[0])});
    const double* pixel = values.data();
    for (double& shade : shades) {
        const bool is_opaque = !has_alpha || pixel[colors] == white;
        shade = is_opaque ? std::accumulate(pixel, pixel + colors, 0.0) / (colors * white)
                          : std::nan("");
        pixel += channels;
    }
    return shades;
}

} // namespace ocellus::io::detail
