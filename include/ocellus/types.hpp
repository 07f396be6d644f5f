#pragma once

#include <cstddef>
#include <cstdint>

namespace ocellus {

/// An image's extent in pixels.
struct Size {
    int width = 0;
    int height = 0;

    constexpr std::size_t area() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }
    constexpr bool empty() const { return width <= 0 || height <= 0; }

    friend constexpr bool operator==(Size a, Size b) {
        return a.width == b.width && a.height == b.height;
    }
    friend constexpr bool operator!=(Size a, Size b) { return !(a == b); }
};

/// A box of pixels; (x, y) is its top-left pixel.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    constexpr Size size() const { return {width, height}; }
};

struct Float2 {
    float x, y;
};

/// Three packed floats: 12 bytes, unlike OpenCL's float3.
struct Float3 {
    float x, y, z;
};

struct Float4 {
    float x, y, z, w;
};

// Colour pixels are sRGB. Integer channels span their type's range and float channels 0..1.

template <class Channel> struct Rgb { Channel r, g, b; };
template <class Channel> struct Bgr { Channel b, g, r; };
template <class Channel> struct Rgba { Channel r, g, b, a; };
template <class Channel> struct Bgra { Channel b, g, r, a; };

using Rgb8 = Rgb<std::uint8_t>;
using Bgr8 = Bgr<std::uint8_t>;
using Rgba8 = Rgba<std::uint8_t>;
using Bgra8 = Bgra<std::uint8_t>;
using Rgb16 = Rgb<std::uint16_t>;
using Bgr16 = Bgr<std::uint16_t>;
using Rgba16 = Rgba<std::uint16_t>;
using Bgra16 = Bgra<std::uint16_t>;
using Rgb32f = Rgb<float>;
using Bgr32f = Bgr<float>;
using Rgba32f = Rgba<float>;
using Bgra32f = Bgra<float>;

} // namespace ocellus
