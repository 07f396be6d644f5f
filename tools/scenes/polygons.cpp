#include "scenes/polygons.hpp"

#include "scenes/angles.hpp"

#include <algorithm>
#include <stdexcept>

namespace ocellus::scenes {
namespace {

std::uint8_t to_byte(double value) {
    return static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
}

Rgb8 mix(Rgb8 from, Rgb8 to, double share) {
    const auto channel = [&](int a, int b) { return to_byte(a + (b - a) * share); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

bool has_clear_corners(const Polygon& polygon) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Float2 a = polygon[i];
        const Float2 b = polygon[(i + 1) % polygon.size()];
        const Float2 c = polygon[(i + 2) % polygon.size()];
        const double turn = std::atan2(c.y - b.y, c.x - b.x) - std::atan2(b.y - a.y, b.x - a.x);
        const double degrees = 180 - std::abs(std::remainder(turn, 2 * kPi)) * 180 / kPi;
        if (degrees < 55 || degrees > 155) {
            return false;
        }
    }
    return true;
}

/// Where the sides cross the level line at `y`, from left to right.
std::vector<double> crossings(const Polygon& polygon, double y) {
    std::vector<double> found;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Float2 a = polygon[i];
        const Float2 b = polygon[(i + 1) % polygon.size()];
        if ((a.y <= y) != (b.y <= y)) {
            found.push_back(a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y));
        }
    }
    std::sort(found.begin(), found.end());
    return found;
}

void expect(bool condition, const char* fault) {
    if (!condition) {
        throw std::logic_error(fault);
    }
}

} // namespace

Polygon random_polygon(Random& random, Float2 center, double radius, int corners) {
    Polygon polygon;
    do {
        polygon.clear();
        const double start = random.uniform(0, 2 * kPi);
        for (int i = 0; i < corners; ++i) {
            const double angle = start + 2 * kPi * (i + random.uniform(-0.2, 0.2)) / corners;
            const double reach = radius * random.uniform(corners > 5 ? 0.45 : 0.7, 1);
            polygon.push_back({static_cast<float>(center.x + reach * std::cos(angle)),
                               static_cast<float>(center.y + reach * std::sin(angle))});
        }
    } while (!has_clear_corners(polygon));
    return polygon;
}

void paint_polygon(const HostView<Rgb8>& picture, const Polygon& polygon, Rgb8 color) {
    constexpr int kSteps = 16;
    Float2 low = {HUGE_VALF, HUGE_VALF};
    Float2 high = {-HUGE_VALF, -HUGE_VALF};
    for (const Float2 corner : polygon) {
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
    const auto within = [](double place, int end) {
        return static_cast<int>(std::clamp<double>(place, 0, end));
    };
    const int end_x = within(high.x + 2, picture.width());
    for (int y = within(low.y, picture.height()); y < within(high.y + 2, picture.height()); ++y) {
        std::vector<double> cover(picture.width());
        for (int step = 0; step < kSteps; ++step) {
            const std::vector<double> ends = crossings(polygon, y - 0.5 + (step + 0.5) / kSteps);
            for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
                const double left = std::max(ends[i] + 0.5, 0.0);
                const double right = std::min<double>(ends[i + 1] + 0.5, picture.width());
                for (int x = static_cast<int>(left); x < right; ++x) {
                    cover[x] +=
                        (std::min<double>(x + 1, right) - std::max<double>(x, left)) / kSteps;
                }
            }
        }
        for (int x = within(low.x, picture.width()); x < end_x; ++x) {
            picture(x, y) = mix(picture(x, y), color, cover[x]);
        }
    }
}

void add_noise(const HostView<Rgb8>& picture, Random& random, double sigma) {
    const auto noisy = [&](std::uint8_t value) { return to_byte(value + random.normal(sigma)); };
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const Rgb8 pixel = picture(x, y);
            picture(x, y) = {noisy(pixel.r), noisy(pixel.g), noisy(pixel.b)};
        }
    }
}

HostImage<Rgb8> noise_picture(Random& random, Size size) {
    HostImage<Rgb8> picture(size);
    const auto channel = [&] { return static_cast<std::uint8_t>(random.bits()); };
    std::generate(picture.begin(), picture.end(), [&] {
        return Rgb8{channel(), channel(), channel()};
    });
    return picture;
}

HostImage<Rgb8> spiral_picture(Size size, double pitch) {
    const double shorter = std::min(size.width, size.height);
    const double last_turn = shorter / 2 / pitch - 0.75;
    HostImage<Rgb8> picture(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double u = (x - size.width / 2.0) * shorter / size.width;
            const double v = (y - size.height / 2.0) * shorter / size.height;
            const double radius = std::sqrt(u * u + v * v);
            // The nearest place on the band's middle line, in turns, and the way there.
            const double phase = std::atan2(v, u) / (2 * kPi);
            const double nearest = phase + std::round(radius / pitch - phase);
            const double turn = std::clamp(nearest, 1.0, last_turn);
            const double distance = turn == nearest
                                        ? std::abs(radius - turn * pitch)
                                        : std::hypot(u - turn * pitch * std::cos(2 * kPi * turn),
                                                     v - turn * pitch * std::sin(2 * kPi * turn));
            const double cover = std::clamp(pitch / 4 - distance + 0.5, 0.0, 1.0);
            picture(x, y) = mix({240, 235, 220}, {30, 40, 90}, cover);
        }
    }
    return picture;
}

double distance_to_side(Float2 point, Float2 from, Float2 to) {
    const double dx = double{to.x} - from.x;
    const double dy = double{to.y} - from.y;
    const double px = double{point.x} - from.x;
    const double py = double{point.y} - from.y;
    const double squared = dx * dx + dy * dy;
    const double along = squared > 0 ? std::clamp((px * dx + py * dy) / squared, 0.0, 1.0) : 0;
    return std::hypot(px - along * dx, py - along * dy);
}

HostPolylines::HostPolylines(Queue& queue, const Polylines& result)
    : points(queue.download(result.edges.points)), chains(queue.download(result.edges.chains)),
      vertices(queue.download(result.vertices)), paths(queue.download(result.paths)),
      vertex_points(queue.download(result.vertex_points)) {}

Polygon HostPolylines::polyline(std::size_t index) const {
    const auto first = vertices.begin() + paths.at(index).first;
    return {first, first + paths[index].count};
}

double HostPolylines::worst_deviation() const {
    expect(paths.size() == chains.size(), "there is not one polyline for each chain");
    double worst = 0;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const Path path = paths[i];
        const Path chain = chains[i];
        expect(path.closed == chain.closed, "a polyline is not closed like its chain");
        int owned = 0;
        for (int k = 0; k < path.count; ++k) {
            const bool is_end = path.closed == 0 && k + 1 == path.count;
            const int from = path.first + k;
            const int to = is_end ? from : path.first + (k + 1) % path.count;
            const int start = vertex_points.at(from) - chain.first;
            const int steps = vertex_points.at(to) - vertex_points.at(from);
            const int count = is_end ? 1 : steps + (steps > 0 ? 0 : chain.count);
            const int behind = is_end ? std::max(from - 1, path.first) : from;
            for (int step = 0; step < count; ++step) {
                const EdgePoint point = points.at(chain.first + (start + step) % chain.count);
                const double distance =
                    distance_to_side({point.x, point.y}, vertices.at(behind), vertices.at(to));
                expect(std::isfinite(distance), "a position is not finite");
                worst = std::max(worst, distance);
            }
            owned += count;
        }
        expect(owned == chain.count, "the sides do not own each point once");
    }
    return worst;
}

} // namespace ocellus::scenes
