#pragma once

// The scenes that the checks and the rehearsals share.

#include "self_test/self_test.hpp"

#include <ocellus/camera.hpp>

#include <algorithm>
#include <random>

namespace ocellus::self_test {

template <class T, class Pixel> HostImage<T> paint(const Trial& trial, const Pixel& pixel) {
    std::minstd_rand random(trial.seed);
    HostImage<T> image(trial.size);
    for (int y = 0; y < trial.size.height; ++y) {
        for (int x = 0; x < trial.size.width; ++x) {
            image(x, y) = pixel(x, y, static_cast<int>(random() / 256));
        }
    }
    return image;
}

inline Rect card_in(Size size) {
    return {size.width / 5, size.height / 4, size.width / 2, size.height / 2};
}

inline bool holds(Rect box, int x, int y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/// A light card on a dark ground, with a little noise.
inline HostImage<Rgb8> card_picture(const Trial& trial) {
    return paint<Rgb8>(trial, [card = card_in(trial.size)](int x, int y, int noise) {
        const auto level = static_cast<std::uint8_t>((holds(card, x, y) ? 220 : 50) + noise % 5);
        return Rgb8{level, level, static_cast<std::uint8_t>(level / 2)};
    });
}

constexpr int kCameraHeightMm = 500;
constexpr int kWallMm = 2000;

inline Intrinsics level_camera(Size size) {
    const int horizon = size.height / 4;
    return {static_cast<double>(size.height), static_cast<double>(size.height), size.width / 2.0,
            static_cast<double>(horizon)};
}

/// A floor that ends at a wall, in millimetres.
inline HostImage<std::uint16_t> floor_depth(const Trial& trial) {
    return paint<std::uint16_t>(trial, [height = trial.size.height](int, int y, int noise) {
        const int below_horizon = std::max(y - height / 4, 1);
        const int depth = std::min(kCameraHeightMm * height / below_horizon, kWallMm);
        return static_cast<std::uint16_t>(depth + noise % 3 - 1);
    });
}

/// Points all over a floor, which a wall ends.
inline std::vector<Float3> floor_sweep(const Trial& trial) {
    std::minstd_rand random(trial.seed);
    std::vector<Float3> points(20000);
    for (Float3& point : points) {
        const int x = static_cast<int>(random() % 10000) - 5000;
        const int y = static_cast<int>(random() % 8000) - 4000;
        const int z = std::max(x - kWallMm, 0) / 4 - kCameraHeightMm;
        point = {static_cast<float>(std::min(x, kWallMm)) / 1000, static_cast<float>(y) / 1000,
                 static_cast<float>(z) / 1000};
    }
    return points;
}

} // namespace ocellus::self_test
