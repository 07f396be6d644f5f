#include "scenes/superpixel_checks.hpp"

#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/scene.hpp"

#include <algorithm>
#include <map>

namespace ocellus::scenes {

Pieces flood_pieces(const Labels& labels) {
    Pieces pieces{Labels(labels.size(), -1), {}, {}};
    std::vector<std::pair<int, int>> open;
    for_each_pixel(labels.size(), [&](int first_x, int first_y) {
        const int label = labels(first_x, first_y);
        if (label < 0 || pieces.of_pixel(first_x, first_y) >= 0) {
            return;
        }
        const auto piece = static_cast<int>(pieces.sizes.size());
        pieces.first_pixels.push_back(first_y * labels.width() + first_x);
        pieces.sizes.push_back(0);
        const auto reach = [&](int x, int y) {
            if (labels(x, y) == label && pieces.of_pixel(x, y) < 0) {
                pieces.of_pixel(x, y) = piece;
                ++pieces.sizes.back();
                open.emplace_back(x, y);
            }
        };
        for (reach(first_x, first_y); !open.empty();) {
            const auto [x, y] = open.back();
            open.pop_back();
            for_each_side(labels.size(), x, y, reach);
        }
    });
    return pieces;
}

std::string label_fault(const Labels& labels, int count) {
    const auto* const stray = std::find_if(labels.begin(), labels.end(),
                                           [&](int label) { return label < -1 || label >= count; });
    if (stray != labels.end()) {
        return "label " + std::to_string(*stray) + " is out of range";
    }
    std::vector<int> regions(count);
    for (const int pixel : flood_pieces(labels).first_pixels) {
        ++regions[labels.data()[pixel]];
    }
    for (int label = 0; label < count; ++label) {
        if (regions[label] != 1) {
            return "label " + std::to_string(label) + " has " + std::to_string(regions[label]) +
                   " regions";
        }
    }
    return "";
}

double leak_share(const Labels& labels, const Labels& truth) {
    std::map<int, std::map<int, int>> overlaps;
    for_each_pixel(labels.size(), [&](int x, int y) { ++overlaps[labels(x, y)][truth(x, y)]; });
    double inside = 0;
    for (const auto& [label, regions] : overlaps) {
        int most = 0;
        for (const auto& [region, pixels] : regions) {
            most = std::max(most, pixels);
        }
        inside += most;
    }
    return 1 - inside / static_cast<double>(labels.size().area());
}

Mosaic make_mosaic(Size size, int tile, double noise_levels, unsigned seed) {
    struct Site {
        int x, y;
        Rgb8 color;
    };
    Random random(seed);
    const auto level = [&] { return static_cast<std::uint8_t>(random.integer(0, 255)); };
    // One site in each square of a grid, with a ring of squares around the picture.
    const HostImage<Site> sites({size.width / tile + 3, size.height / tile + 3});
    for_each_pixel(sites.size(), [&](int column, int row) {
        sites(column, row) = {(column - 1) * tile + random.integer(0, tile - 1),
                              (row - 1) * tile + random.integer(0, tile - 1),
                              {level(), level(), level()}};
    });
    Mosaic mosaic{HostImage<Rgb8>(size), Labels(size)};
    for_each_pixel(size, [&](int x, int y) {
        int least = INT32_MAX;
        for_each_pixel({3, 3}, [&](int across, int down) {
            const Site& site = sites(x / tile + across, y / tile + down);
            const int distance = (site.x - x) * (site.x - x) + (site.y - y) * (site.y - y);
            if (distance < least) {
                least = distance;
                mosaic.color(x, y) = site.color;
                mosaic.truth(x, y) = static_cast<int>(&site - sites.data());
            }
        });
    });
    mosaic.color = add_noise(mosaic.color, noise_levels, seed);
    return mosaic;
}

} // namespace ocellus::scenes
