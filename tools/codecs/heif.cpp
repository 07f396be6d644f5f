#include "readers.hpp"

#include <stdexcept>

#include <libheif/heif.h>
#include <opencv2/core.hpp>

namespace ocellus::codecs {
namespace {

template <class T, class Release> auto owned(T* object, Release release) {
    return std::unique_ptr<T, Release>(object, release);
}

void check(const heif_error& error) {
    if (error.code != heif_error_Ok) {
        throw std::runtime_error(error.message);
    }
}

heif_chroma layout_for(bool is_deep, bool has_alpha) {
    if (!is_deep) {
        return has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    }
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    return has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
#else
    return has_alpha ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE;
#endif
}

} // namespace

HeifPicture decode_heif(std::string_view bytes, const std::function<void(cv::Size)>& check_size) {
    static const heif_error started = heif_init(nullptr); // loads the decoders that are plugins
    check(started);
    const auto context = owned(heif_context_alloc(), heif_context_free);
    check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(),
                                                     nullptr));
    heif_image_handle* primary = nullptr;
    check(heif_context_get_primary_image_handle(context.get(), &primary));
    const auto handle = owned(primary, heif_image_handle_release);
    check_size({heif_image_handle_get_width(primary), heif_image_handle_get_height(primary)});

    const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(primary) > 8;
    const bool has_alpha = heif_image_handle_has_alpha_channel(primary) != 0;
    heif_image* decoded = nullptr;
    check(heif_decode_image(primary, &decoded, heif_colorspace_RGB, layout_for(is_deep, has_alpha),
                            nullptr));
    const auto image = owned(decoded, heif_image_release);
    constexpr heif_channel kAll = heif_channel_interleaved;
    int stride = 0;
    std::uint8_t* rows = heif_image_get_plane(decoded, kAll, &stride);
    const cv::Mat pixels(heif_image_get_height(decoded, kAll), heif_image_get_width(decoded, kAll),
                         CV_MAKETYPE(is_deep ? CV_16U : CV_8U, has_alpha ? 4 : 3), rows,
                         static_cast<std::size_t>(stride));
    return {pixels.clone(), is_deep ? heif_image_get_bits_per_pixel_range(decoded, kAll) : 8};
}

} // namespace ocellus::codecs
