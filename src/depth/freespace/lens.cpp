#include "depth/freespace/lens.hpp"

#include "geometry/camera.hpp"
#include "runtime/operation.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::detail::freespace {
namespace {

// tan(80 degrees). A fisheye's rays grow without bound, which would leave the table too coarse.
constexpr double kMaxTabledRay = 5.67;

struct Span {
    double low = 0;
    double high = 0;

    void include(double value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    double node(int index) const { return low + (high - low) * index / (kLensNodes - 1); }
};

/// The x / z and y / z that the picture's border reaches.
std::array<Span, 2> ray_spans(const Intrinsics& camera, Size size) {
    // A lens bends the border, so that its corners are not enough.
    const int steps = is_distorted(camera) ? 8 : 1;
    std::array<Span, 2> spans;
    for (int row = 0; row <= steps; ++row) {
        for (int column = 0; column <= steps; column += row % steps == 0 ? 1 : steps) {
            const double u = 1.0 * size.width * column / steps - 0.5;
            const double v = 1.0 * size.height * row / steps - 0.5;
            const std::array<double, 2> ray = pixel_ray(camera, u, v);
            const bool exists = !std::isnan(ray[0]);
            spans[0].include(exists ? ray[0] : std::copysign(kMaxTabledRay, u - camera.cx));
            spans[1].include(exists ? ray[1] : std::copysign(kMaxTabledRay, v - camera.cy));
        }
    }
    return spans;
}

std::vector<Float2> lens_shifts(const Intrinsics& camera, const std::array<Span, 2>& spans) {
    std::vector<Float2> shifts;
    for (int row = 0; row < kLensNodes; ++row) {
        for (int column = 0; column < kLensNodes; ++column) {
            const double x = spans[0].node(column);
            const double y = spans[1].node(row);
            const std::array<double, 2> pixel = project(camera, x, y, 1);
            shifts.push_back({static_cast<float>(pixel[0] - (camera.fx * x + camera.cx)),
                              static_cast<float>(pixel[1] - (camera.fy * y + camera.cy))});
        }
    }
    return shifts;
}

} // namespace

Lens::Lens(Queue& queue, const Intrinsics& camera, Size size) {
    projection.width = size.width;
    projection.height = size.height;
    projection.fx = static_cast<float>(camera.fx);
    projection.fy = static_cast<float>(camera.fy);
    projection.cx = static_cast<float>(camera.cx);
    projection.cy = static_cast<float>(camera.cy);
    projection.inverse_fx = static_cast<float>(1 / camera.fx);
    projection.inverse_fy = static_cast<float>(1 / camera.fy);

    std::array<Span, 2> spans = ray_spans(camera, size);
    greatest_ray = std::max({-spans[0].low, spans[0].high, -spans[1].low, spans[1].high, 1e-6});
    if (!is_distorted(camera) || size.empty()) {
        return;
    }
    for (Span& span : spans) {
        span = {std::max(span.low, -kMaxTabledRay), std::min(span.high, kMaxTabledRay)};
    }
    projection.first_node_x = static_cast<float>(spans[0].low);
    projection.first_node_y = static_cast<float>(spans[1].low);
    projection.nodes_per_x = static_cast<float>((kLensNodes - 1) / (spans[0].high - spans[0].low));
    projection.nodes_per_y = static_cast<float>((kLensNodes - 1) / (spans[1].high - spans[1].low));
    shifts = table(queue, "lens shifts " + camera_key(camera, size),
                   [&] { return lens_shifts(camera, spans); });
}

} // namespace ocellus::detail::freespace
