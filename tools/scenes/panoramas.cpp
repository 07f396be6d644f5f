#include "scenes/panoramas.hpp"

#include "scenes/angles.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"

#include <cmath>
#include <numeric>

namespace ocellus::scenes {
namespace {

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

/// From 0 to 1, and constant in squares of 2^`scale` pixels.
double blocks(int x, int y, int scale, int seed) {
    const auto square = static_cast<std::uint64_t>(x >> scale) << 20U ^ (y >> scale);
    return Random((square * 16 + scale) * 16 + seed).uniform();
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

Rgba8 Photo::at(Size canvas, int canvas_x, int canvas_y) const {
    const int column = (canvas_x - x + canvas.width) % canvas.width;
    const int row = canvas_y - y;
    return column < pixels.width() && row >= 0 && row < pixels.height() ? pixels(column, row)
                                                                        : Rgba8{};
}

Rgba8 landscape(int x, int y) {
    const double shade = 40 + 30 * (blocks(x, y, 0, 0) + blocks(x, y, 2, 0) + blocks(x, y, 4, 0));
    const auto channel = [&](int seed) {
        return static_cast<std::uint8_t>(shade + 60 * blocks(x, y, 5, seed));
    };
    return {channel(1), channel(2), channel(3), 255};
}

Photo photo_of(const HostLayer& layer, Size canvas) {
    const HostImage<Rgba8> pixels(layer.coverage.size());
    for_each_pixel(pixels.size(), [&](int x, int y) {
        pixels(x, y) = layer.coverage(x, y) != 0
                           ? landscape((layer.x + x) % canvas.width, layer.y + y)
                           : Rgba8{};
    });
    return {pixels, layer.x, layer.y};
}

std::vector<Photo> hand_held_photos(Size canvas) {
    const Size size{canvas.width * 11 / 20, canvas.height};
    Random random(1);
    std::vector<Photo> photos;
    for (int i = 0; i < 3; ++i) {
        const Photo photo{HostImage<Rgba8>(size), (canvas.width - size.width) * i / 2, 0};
        for_each_pixel(size, [&](int x, int y) {
            const int parallax = blocks(photo.x + x, y, 5, 4) < 0.4 ? 3 * i : 0;
            photo.pixels(x, y) = landscape(photo.x + x + parallax, y);
            photo.pixels(x, y).g += random.integer(0, 12);
        });
        photos.push_back(photo);
    }
    return photos;
}

DevicePhotos::DevicePhotos(Queue& queue, const std::vector<Photo>& photos) {
    for (const Photo& photo : photos) {
        images.push_back(queue.upload(photo.pixels));
        layers.push_back({images.back(), photo.x, photo.y});
    }
}

bool owners_cover(const std::vector<Photo>& photos, const HostImage<std::uint16_t>& owners) {
    bool holds = true;
    for_each_pixel(owners.size(), [&](int x, int y) {
        const auto covers = [&](const Photo& photo) {
            return photo.at(owners.size(), x, y).a != 0;
        };
        const std::size_t owner = owners(x, y);
        holds &= owner == kNoOwner ? std::none_of(photos.begin(), photos.end(), covers)
                                   : owner < photos.size() && covers(photos[owner]);
    });
    return holds;
}

double seam_cost(const std::vector<Photo>& photos, const HostImage<std::uint16_t>& owners,
                 bool closed) {
    const Size canvas = owners.size();
    double cost = 0;
    const auto add_pair = [&](Pixel here, Pixel there) {
        const std::uint16_t first = owners(here.x, here.y);
        const std::uint16_t second = owners(there.x, there.y);
        if (first == second || first == kNoOwner || second == kNoOwner) {
            return;
        }
        for (const auto [x, y] : {here, there}) {
            const Rgba8 a = photos[first].at(canvas, x, y);
            const Rgba8 b = photos[second].at(canvas, x, y);
            cost += (a.a != 0 && b.a != 0 ? std::hypot(a.r - b.r, a.g - b.g, a.b - b.b) : 100) / 2;
        }
    };
    for_each_pixel(canvas, [&](int x, int y) {
        add_pair({x, y}, {x + 1 < canvas.width ? x + 1 : closed ? 0 : x, y});
        add_pair({x, y}, {x, std::min(y + 1, canvas.height - 1)});
    });
    return cost;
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
