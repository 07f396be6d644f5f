#pragma once

#include <ocellus/memory.hpp>

#include <optional>

namespace ocellus {

enum class ChannelType { Uint8, Uint16, Float32 };
enum class ChannelOrder { Gray, Rgb, Bgr, Rgba, Bgra };

/// The layout of a grey or colour pixel.
struct PixelFormat {
    ChannelType type = ChannelType::Uint8;
    ChannelOrder order = ChannelOrder::Gray;

    constexpr int channels() const {
        if (order == ChannelOrder::Gray) {
            return 1;
        }
        return order == ChannelOrder::Rgb || order == ChannelOrder::Bgr ? 3 : 4;
    }
    constexpr std::size_t channel_bytes() const {
        if (type == ChannelType::Uint8) {
            return 1;
        }
        return type == ChannelType::Uint16 ? 2 : 4;
    }
    constexpr std::size_t pixel_bytes() const {
        return channel_bytes() * static_cast<std::size_t>(channels());
    }

    friend constexpr bool operator==(PixelFormat a, PixelFormat b) {
        return a.type == b.type && a.order == b.order;
    }
    friend constexpr bool operator!=(PixelFormat a, PixelFormat b) { return !(a == b); }
};

namespace detail {

template <ChannelType Type, ChannelOrder Order> struct HasFormat {
    static constexpr PixelFormat kFormat{Type, Order};
};

template <class Pixel> struct FormatOf {};
template <> struct FormatOf<std::uint8_t> : HasFormat<ChannelType::Uint8, ChannelOrder::Gray> {};
template <> struct FormatOf<std::uint16_t> : HasFormat<ChannelType::Uint16, ChannelOrder::Gray> {};
template <> struct FormatOf<float> : HasFormat<ChannelType::Float32, ChannelOrder::Gray> {};
template <class C>
struct FormatOf<Rgb<C>> : HasFormat<FormatOf<C>::kFormat.type, ChannelOrder::Rgb> {};
template <class C>
struct FormatOf<Bgr<C>> : HasFormat<FormatOf<C>::kFormat.type, ChannelOrder::Bgr> {};
template <class C>
struct FormatOf<Rgba<C>> : HasFormat<FormatOf<C>::kFormat.type, ChannelOrder::Rgba> {};
template <class C>
struct FormatOf<Bgra<C>> : HasFormat<FormatOf<C>::kFormat.type, ChannelOrder::Bgra> {};

} // namespace detail

/// A view of a grey or colour image whose pixel type is known at run time. An ImageView or Image
/// of any such type converts to it.
class PictureView {
public:
    PictureView() = default;

    template <class Pixel, class = decltype(detail::FormatOf<Pixel>::kFormat)>
    PictureView(const ImageView<Pixel>& image)
        : bytes_(image.bytes()), size_(image.size()), format_(detail::FormatOf<Pixel>::kFormat) {}

    /// The arguments are those of ImageView.
    OCELLUS_API PictureView(PixelFormat format, cl_mem memory, Size size, std::size_t pitch = 0,
                            std::size_t offset = 0);

    PixelFormat format() const { return format_; }
    cl_mem memory() const { return bytes_.memory; }
    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    std::size_t pitch() const { return bytes_.pitch; }
    std::size_t offset() const { return bytes_.offset; }
    bool empty() const { return size_.empty(); }

    OCELLUS_API PictureView region(Rect box) const;

    /// The typed view, if the picture's pixels are of that type.
    template <class Pixel> std::optional<ImageView<Pixel>> as() const {
        if (format_ != detail::FormatOf<Pixel>::kFormat) {
            return std::nullopt;
        }
        return ImageView<Pixel>(memory(), size_, pitch(), offset());
    }

    detail::DeviceRows bytes() const { return bytes_; }

private:
    detail::DeviceRows bytes_;
    Size size_;
    PixelFormat format_;
};

/// A PictureView that shares the ownership of its memory.
class Picture : public detail::Owning<PictureView> {
public:
    Picture() = default;

    template <class Pixel, class = decltype(detail::FormatOf<Pixel>::kFormat)>
    Picture(const Image<Pixel>& image) : Owning(image, image.owner()) {}

    explicit Picture(const PictureView& view, std::shared_ptr<void> owner = nullptr)
        : Owning(view, std::move(owner)) {}
};

} // namespace ocellus
