#include "scenes/panoramas.hpp"

#include "scenes/image_checks.hpp"

#include <cmath>
#include <numeric>

namespace ocellus::scenes {
namespace {

constexpr double kPi = 3.14159265358979323846;

/// Unsets the sites that no other pixel can be nearest to, because each has sites on all four
/// sides and a step to one of them comes nearer. It makes brute force feasible.
Mask outline_of(const Mask& sites) {
    Mask outline(sites.size(), 255);
    const int right = sites.width() - 1;
    const int bottom = sites.height() - 1;
    for_each_pixel(sites.size(), [&](int x, int y) {
        const bool inner = x > 0 && x < right && y > 0 && y < bottom && sites(x - 1, y) == 0 &&
                           sites(x + 1, y) == 0 && sites(x, y - 1) == 0 && sites(x, y + 1) == 0;
        outline(x, y) = inner ? 255 : sites(x, y);
    });
    return outline;
}

/// Sets the pixels of the canvas that the layer covers.
void paint(const HostLayer& layer, std::uint8_t value, const Mask& canvas) {
    for_each_pixel(layer.coverage.size(), [&](int x, int y) {
        if (layer.coverage(x, y) != 0) {
            const int column = layer.x + x;
            canvas(column < canvas.width() ? column : column - canvas.width(), layer.y + y) = value;
        }
    });
}

} // namespace

std::optional<Pixel> HostLayer::locate(Size canvas, int canvas_x, int canvas_y) const {
    const Pixel pixel{(canvas_x - x + canvas.width) % canvas.width, canvas_y - y};
    if (pixel.x < coverage.width() && pixel.y >= 0 && pixel.y < coverage.height()) {
        return pixel;
    }
    return std::nullopt;
}

bool HostLayer::covers(Size canvas, int canvas_x, int canvas_y) const {
    const auto pixel = locate(canvas, canvas_x, canvas_y);
    return pixel && coverage(pixel->x, pixel->y) != 0;
}

HostLayer spherical_cap(Size canvas, double longitude, double latitude, double radius) {
    constexpr double kDegree = kPi / 180;
    std::vector<double> cosines(canvas.width);
    for (int x = 0; x < canvas.width; ++x) {
        cosines[x] = std::cos(((x + 0.5) * 360 / canvas.width - 180 - longitude) * kDegree);
    }
    const double rim = std::cos(radius * kDegree);
    Mask coverage(canvas);
    for (int y = 0; y < canvas.height; ++y) {
        const double row = (y + 0.5) * kPi / canvas.height - kPi / 2;
        const double along = std::sin(row) * std::sin(latitude * kDegree);
        const double across = std::cos(row) * std::cos(latitude * kDegree);
        for (int x = 0; x < canvas.width; ++x) {
            coverage(x, y) = along + across * cosines[x] >= rim ? 255 : 0;
        }
    }
    return {coverage, 0, 0};
}

HostLayer ellipse_layer(Rect box) {
    Mask coverage(box.size());
    for_each_pixel(box.size(), [&](int x, int y) {
        const double radius = std::hypot((x + 0.5) / box.width - 0.5, (y + 0.5) / box.height - 0.5);
        coverage(x, y) = radius <= 0.5 ? 255 : 0;
    });
    return {coverage, box.x, box.y};
}

DeviceLayers::DeviceLayers(Queue& queue, const std::vector<HostLayer>& host_layers) {
    for (const HostLayer& layer : host_layers) {
        images.push_back(queue.upload(layer.coverage));
        layers.push_back({images.back(), layer.x, layer.y});
    }
}

TrueSeams::TrueSeams(std::vector<HostLayer> layers, Size canvas, const DistanceGeometry& geometry)
    : layers_(std::move(layers)), canvas_(canvas),
      greatest_(
          geometry.metric == DistanceMetric::Sphere
              ? kPi
              : std::hypot(canvas.width * geometry.spacing_x, canvas.height * geometry.spacing_y)) {
    const Mask uncovered(canvas, 255);
    for (const HostLayer& layer : layers_) {
        paint(layer, 0, uncovered);
    }
    for (const HostLayer& layer : layers_) {
        const Mask sites(canvas);
        std::copy(uncovered.begin(), uncovered.end(), sites.begin());
        paint(layer, 255, sites);
        searches_.emplace_back(outline_of(sites), geometry);
    }
}

std::vector<double> TrueSeams::depths(int x, int y) const {
    std::vector<double> result(layers_.size(), -1);
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        if (layers_[i].covers(canvas_, x, y)) {
            result[i] = std::min(searches_[i](x, y).distance, greatest_);
        }
    }
    return result;
}

std::vector<double> TrueSeams::weights(const std::vector<double>& depths, double width,
                                       double power) {
    std::vector<double> sorted = depths;
    sorted.insert(sorted.end(), 2, 0.0);
    std::sort(sorted.rbegin(), sorted.rend());
    const double excess = std::max(0.0, (sorted[0] + sorted[1] - width) / 2);
    std::vector<double> result(depths.size());
    std::transform(depths.begin(), depths.end(), result.begin(),
                   [&](double depth) { return std::pow(std::max(0.0, depth - excess), power); });
    const double sum = std::accumulate(result.begin(), result.end(), 0.0);
    if (sum > 0) {
        for (double& weight : result) {
            weight /= sum;
        }
    } else if (sorted[0] > 0) {
        result[std::max_element(depths.begin(), depths.end()) - depths.begin()] = 1;
    }
    return result;
}

std::vector<double> TrueSeams::weights(const std::vector<double>& depths, double feather) const {
    const double share = feather / 100;
    return weights(depths, share * share * greatest_, 5 - 3 * share);
}

} // namespace ocellus::scenes
