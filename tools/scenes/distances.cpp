#include "scenes/distances.hpp"

#include "scenes/angles.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"

#include <array>
#include <cmath>

namespace ocellus::scenes {
namespace {

std::array<double, 3> unit_vector(const DistanceGeometry& geometry, Size size, Pixel pixel) {
    const Size canvas = geometry.canvas.empty() ? size : geometry.canvas;
    const double latitude = (geometry.first_row + pixel.y + 0.5) * kPi / canvas.height - kPi / 2;
    const double longitude = pixel.x * 2 * kPi / canvas.width;
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
            std::sin(latitude)};
}

/// |a + sign * b|^2.
double squared_length(const double* a, double sign, const double* b) {
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
        sum += (a[i] + sign * b[i]) * (a[i] + sign * b[i]);
    }
    return sum;
}

double flat_square(const DistanceGeometry& geometry, Size size, Pixel a, Pixel b) {
    int columns = std::abs(a.x - b.x);
    if (geometry.metric == DistanceMetric::Wrap) {
        columns = std::min(columns, size.width - columns);
    }
    const double dx = columns * geometry.spacing_x;
    const double dy = (a.y - b.y) * geometry.spacing_y;
    return dx * dx + dy * dy;
}

/// Replaces each value f(x) of a row by the least f(i) + (x - i)^2.
void lower_envelope(std::int64_t* row, int width) {
    struct Parabola {
        std::int64_t x, height, start;
        std::int64_t at(std::int64_t other) const { return height + (other - x) * (other - x); }
    };
    std::vector<Parabola> stack;
    for (std::int64_t x = 0; x < width; ++x) {
        Parabola next{x, row[x], 0};
        while (!stack.empty() &&
               stack.back().at(stack.back().start) > next.at(stack.back().start)) {
            stack.pop_back();
        }
        if (!stack.empty()) {
            next.start = 1 + (next.at(0) - stack.back().at(0)) / (2 * (x - stack.back().x));
        }
        if (next.start < width) {
            stack.push_back(next);
        }
    }
    for (int x = width - 1; x >= 0; --x) {
        row[x] = stack.back().at(x);
        if (stack.back().start == x) {
            stack.pop_back();
        }
    }
}

} // namespace

Mask random_sites(Size size, double density, std::uint64_t seed) {
    Random random(seed);
    Mask mask(size);
    for (std::uint8_t& pixel : mask) {
        pixel = random.chance(density) ? 0 : static_cast<std::uint8_t>(random.integer(1, 255));
    }
    return mask;
}

Mask mask_of(Size size, const std::vector<Pixel>& sites) {
    Mask mask(size, 255);
    for (const Pixel site : sites) {
        mask(site.x, site.y) = 0;
    }
    return mask;
}

Mask diagonal_sites(Size size) {
    Mask mask(size, 255);
    const std::int64_t steps = std::max(size.width, size.height);
    for (std::int64_t i = 0; i < steps; ++i) {
        mask(static_cast<int>(i * size.width / steps), static_cast<int>(i * size.height / steps)) =
            0;
    }
    return mask;
}

Mask circle_sites(Size size) {
    Mask mask(size, 255);
    const double radius = 0.45 * std::min(size.width, size.height);
    const int steps = static_cast<int>(16 * radius) + 1;
    for (int i = 0; i < steps; ++i) {
        const double angle = 2 * kPi * i / steps;
        mask(static_cast<int>(size.width / 2.0 + radius * std::cos(angle)),
             static_cast<int>(size.height / 2.0 + radius * std::sin(angle))) = 0;
    }
    return mask;
}

Mask blob_sites(Size size, double scale, std::uint64_t seed) {
    Random random(seed);
    HostImage<double> knots(
        {static_cast<int>(size.width / scale) + 2, static_cast<int>(size.height / scale) + 2});
    for (double& knot : knots) {
        knot = random.uniform(-1, 1);
    }
    const auto mix = [](double a, double b, double t) { return a + (b - a) * t * t * (3 - 2 * t); };
    Mask mask(size);
    for_each_pixel(size, [&](int x, int y) {
        const int u = static_cast<int>(x / scale);
        const int v = static_cast<int>(y / scale);
        const double upper = mix(knots(u, v), knots(u + 1, v), x / scale - u);
        const double lower = mix(knots(u, v + 1), knots(u + 1, v + 1), x / scale - u);
        mask(x, y) = mix(upper, lower, y / scale - v) > 0 ? 255 : 0;
    });
    return mask;
}

double true_distance(const DistanceGeometry& geometry, Size size, Pixel a, Pixel b) {
    if (geometry.metric != DistanceMetric::Sphere) {
        return std::sqrt(flat_square(geometry, size, a, b));
    }
    const auto u = unit_vector(geometry, size, a);
    const auto v = unit_vector(geometry, size, b);
    return 2 * std::atan2(std::sqrt(squared_length(u.data(), -1, v.data())),
                          std::sqrt(squared_length(u.data(), 1, v.data())));
}

BruteForce::BruteForce(const Mask& mask, const DistanceGeometry& geometry)
    : size_(mask.size()), geometry_(geometry) {
    for_each_pixel(size_, [&](int x, int y) {
        if (mask(x, y) != 0) {
            return;
        }
        sites_.push_back({x, y});
        if (geometry.metric == DistanceMetric::Sphere) {
            const auto vector = unit_vector(geometry, size_, {x, y});
            unit_vectors_.insert(unit_vectors_.end(), vector.begin(), vector.end());
        }
    });
}

NearestSite BruteForce::operator()(int x, int y) const {
    if (sites_.empty()) {
        return {HUGE_VAL, -1};
    }
    const auto here = unit_vector(geometry_, size_, {x, y});
    double least = HUGE_VAL;
    Pixel nearest;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
        const double square = geometry_.metric == DistanceMetric::Sphere
                                  ? squared_length(here.data(), -1, &unit_vectors_[3 * i])
                                  : flat_square(geometry_, size_, {x, y}, sites_[i]);
        if (square < least) {
            least = square;
            nearest = sites_[i];
        }
    }
    return {true_distance(geometry_, size_, {x, y}, nearest), nearest.y * size_.width + nearest.x};
}

HostImage<std::int64_t> squared_distances(const Mask& mask) {
    const Size size = mask.size();
    const std::int64_t far = std::int64_t{size.width} + size.height;
    HostImage<std::int64_t> result(size);
    for_each_pixel(size, [&](int x, int y) {
        result(x, y) = mask(x, y) == 0 ? 0 : (y > 0 ? result(x, y - 1) + 1 : far);
    });
    for_each_pixel({size.width, size.height - 1}, [&](int x, int from_bottom) {
        const int y = size.height - 2 - from_bottom;
        result(x, y) = std::min(result(x, y), result(x, y + 1) + 1);
    });
    for (std::int64_t& value : result) {
        value *= value;
    }
    for (int y = 0; y < size.height; ++y) {
        lower_envelope(result.row(y), size.width);
    }
    return result;
}

} // namespace ocellus::scenes
