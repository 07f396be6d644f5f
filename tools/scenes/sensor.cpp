// The errors and encodings of depth sensors, for the scenes of scene.hpp.
#include <algorithm>
#include <cmath>

#include "scenes/random.hpp"
#include "scenes/scene.hpp"

namespace ocellus::scenes {
namespace {

constexpr int kHoleSide = 3;

template <typename To, typename From, typename Function>
HostImage<To> map_pixels(const HostImage<From>& image, Function function) {
    HostImage<To> result(image.size());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            result(x, y) = function(x, y);
        }
    }
    return result;
}

void punch_holes(HostImage<float>& depth, double share, Random& random) {
    for (int top = 0; top < depth.height(); top += kHoleSide) {
        for (int left = 0; left < depth.width(); left += kHoleSide) {
            if (random.uniform() >= share) {
                continue;
            }
            for (int y = top; y < std::min(top + kHoleSide, depth.height()); ++y) {
                for (int x = left; x < std::min(left + kHoleSide, depth.width()); ++x) {
                    depth(x, y) = 0;
                }
            }
        }
    }
}

} // namespace

// A step of disparity is 2.85e-3 per metre in 1 / z, and the noise is half a step.
SensorNoise kinect_noise() {
    SensorNoise noise;
    noise.sigma = 1.425e-3;
    noise.step = 2.85e-3;
    noise.jitter = 0.5;
    noise.holes = 0.005;
    noise.max_depth = 8;
    return noise;
}

SensorNoise stereo_noise(const StereoCamera& stereo, double sigma_pixels) {
    const double per_pixel = 1 / (stereo.left.fx * stereo.baseline);
    SensorNoise noise;
    noise.sigma = sigma_pixels * per_pixel;
    noise.step = per_pixel / 16;
    noise.holes = 0.05;
    noise.outliers = 0.02;
    return noise;
}

HostImage<float> add_noise(const HostImage<float>& depth, const SensorNoise& noise, unsigned seed) {
    double nearest_inverse = 0;
    for (int y = 0; y < depth.height(); ++y) {
        for (int x = 0; x < depth.width(); ++x) {
            if (depth(x, y) > 0) {
                nearest_inverse = std::max(nearest_inverse, 1.0 / depth(x, y));
            }
        }
    }
    Random random(seed);
    const auto jittered = [&](int at, int count) {
        if (noise.jitter == 0) {
            return at;
        }
        const auto shift = static_cast<int>(std::lround(random.normal(noise.jitter)));
        return std::clamp(at + shift, 0, count - 1);
    };
    auto noisy = map_pixels<float>(depth, [&](int x, int y) {
        const int column = jittered(x, depth.width());
        const double z = depth(column, jittered(y, depth.height()));
        double inverse = z > 0 ? 1 / z + random.normal(noise.sigma) : 0;
        if (random.uniform() < noise.outliers) {
            inverse = nearest_inverse * random.uniform();
        }
        if (noise.step > 0) {
            inverse = noise.step * std::round(inverse / noise.step);
        }
        return inverse > 1 / noise.max_depth ? static_cast<float>(1 / inverse) : 0.0F;
    });
    punch_holes(noisy, noise.holes, random);
    return noisy;
}

HostImage<Rgb8> add_noise(const HostImage<Rgb8>& color, double sigma, unsigned seed) {
    Random random(seed);
    const auto noisy = [&](std::uint8_t level) {
        return static_cast<std::uint8_t>(std::clamp(level + random.normal(sigma) + 0.5, 0., 255.));
    };
    return map_pixels<Rgb8>(color, [&](int x, int y) {
        const Rgb8 pixel = color(x, y);
        return Rgb8{noisy(pixel.r), noisy(pixel.g), noisy(pixel.b)};
    });
}

HostImage<float> to_disparity(const HostImage<float>& depth, const StereoCamera& stereo) {
    return map_pixels<float>(depth, [&](int x, int y) {
        if (!(depth(x, y) > 0)) {
            return 0.0F;
        }
        const double shift = stereo.left.fx * stereo.baseline / depth(x, y);
        return static_cast<float>(std::max(shift - stereo.disparity_offset, 0.0));
    });
}

HostImage<std::uint16_t> to_16_bit(const HostImage<float>& values, double scale) {
    return map_pixels<std::uint16_t>(values, [&](int x, int y) {
        const double stored = std::round(values(x, y) * scale);
        return static_cast<std::uint16_t>(stored > 0 && stored <= UINT16_MAX ? stored : 0);
    });
}

} // namespace ocellus::scenes
