// Tiny scenes whose truth is known. They are those of released_scenes.py.
#pragma once

#include <ocellus/camera.hpp>
#include <ocellus/host_image.hpp>
#include <ocellus/types.hpp>

#include <algorithm>
#include <cstdint>

namespace released {

constexpr ocellus::Size kSize{160, 120};
inline const ocellus::Intrinsics kCamera{130, 130, 79.5, 59.5};

// The room: a level floor 0.6 m down, seen at a pitch of 15 degrees, and a wall 3 m ahead.
constexpr float kSin = 0.258819F;
constexpr float kCos = 0.965926F;
constexpr ocellus::Float3 kFloorNormal{0, -kCos, -kSin};
constexpr ocellus::Float3 kWallNormal{0, kSin, -kCos};
constexpr int kFloorRow = 100;
constexpr int kWallRow = 35;

template <class Pixel> auto painted(ocellus::Size size, const Pixel& pixel_at) {
    ocellus::HostImage<decltype(pixel_at(0, 0))> image(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            image(x, y) = pixel_at(x, y);
        }
    }
    return image;
}

inline ocellus::HostImage<float> room_depth() {
    return painted(kSize, [](int /*x*/, int y) {
        const float down = (y - 59.5F) / 130;
        return std::min(0.6F / std::max(down * kCos + kSin, 1e-6F), 3 / (kCos - down * kSin));
    });
}

inline ocellus::HostImage<ocellus::Rgb8> room_picture() {
    return painted(kSize, [](int /*x*/, int y) {
        return y > 51 ? ocellus::Rgb8{150, 100, 50} : ocellus::Rgb8{200, 210, 220};
    });
}

/// A light sheet of 80 x 60 on a dark desk. Its top-left corner is at (39.5, 29.5).
inline ocellus::HostImage<ocellus::Rgb8> page() {
    return painted(kSize, [](int x, int y) {
        const std::uint8_t grey = x >= 40 && x < 120 && y >= 30 && y < 90 ? 220 : 40;
        return ocellus::Rgb8{grey, grey, grey};
    });
}

/// 16 x 8, with its only zero at (1, 2).
inline ocellus::HostImage<std::uint8_t> one_site() {
    ocellus::HostImage<std::uint8_t> mask({16, 8}, 255);
    mask(1, 2) = 0;
    return mask;
}

} // namespace released
