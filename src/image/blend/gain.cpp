// The device averages each layer over the cells of one coarse grid. Two layers then differ by the
// median of their cells' ratios, which parallax and things that moved do not sway. The gains'
// logarithms are the least-squares fit to all those ratios, one channel at a time.

#include "image/blend/gain.hpp"

#include <bitset>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace ocellus::detail {
namespace {

constexpr int kCellsAcrossLayer = 64;
/// Where more layers overlap, each is compared with only this many, so the cost stays linear.
constexpr std::size_t kMostPartners = 4;

/// What one layer shows in one cell of the grid.
struct Sample {
    std::size_t cell;
    int layer;
    std::array<float, 3> mean; ///< 0 in a channel that says nothing.
};

/// A layer that was not cropped covers only part of its box, and overlaps must still hold cells.
int cell_side(Queue& queue, const LayerSet& set) {
    constexpr double kLeastShareOfSide = 0.25;
    std::size_t covered = 0;
    for (const std::uint32_t word : queue.download(set.coverage)) {
        covered += std::bitset<32>(word).count();
    }
    const double share =
        std::sqrt(static_cast<double>(covered + 1) / static_cast<double>(set.pixels + 1));
    return 1 + static_cast<int>(mean_side(set.boxes) * std::max(share, kLeastShareOfSide) /
                                kCellsAcrossLayer);
}

/// In the order of the cells, and then of the layers.
std::vector<Sample> sample_layers(Queue& queue, const LayerSet& set,
                                  const std::vector<PanoramaLayer>& layers) {
    const Size canvas = set.surface.size();
    const int side = cell_side(queue, set);
    const int columns = ceil_div(canvas.width, side);
    std::vector<Sample> samples;
    for (int layer = 0; layer < static_cast<int>(layers.size()); ++layer) {
        const Rect cells = cells_of(rect_of(set.boxes[layer]), canvas, side);
        for (int y = cells.y; y < cells.y + cells.height; ++y) {
            for (int x = cells.x; x < cells.x + cells.width; ++x) {
                samples.push_back({Size{columns, y}.area() + x % columns, layer, {}});
            }
        }
    }

    const auto means = queue.buffer<Float4>(samples.size());
    for (std::size_t first = 0; first < samples.size();) {
        const PictureView& picture = layers[samples[first].layer].picture;
        const LayerBox& box = set.boxes[samples[first].layer];
        const Rect cells = cells_of(rect_of(box), canvas, side);
        Program(queue, "image/blend/gain.cl", picture_defines(picture.format()))
            .launch("average_cells", items(cells.size()), picture, box, set.coverage, canvas, side,
                    cells, means.slice(first, cells.size().area()));
        first += cells.size().area();
    }
    const std::vector<Float4> found = queue.download(means);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i].mean = {found[i].x, found[i].y, found[i].z};
    }
    const auto says_nothing = [](const Sample& sample) { return sample.mean == Sample{}.mean; };
    samples.erase(std::remove_if(samples.begin(), samples.end(), says_nothing), samples.end());
    std::stable_sort(samples.begin(), samples.end(),
                     [](const Sample& a, const Sample& b) { return a.cell < b.cell; });
    return samples;
}

/// The logarithm of the first layer's gain should exceed the second's by `step`.
struct Link {
    int first;
    int second;
    double step;
    double weight;
};

std::vector<Link> link_layers(const std::vector<Sample>& samples, std::size_t channel) {
    std::vector<Sample> telling;
    std::copy_if(samples.begin(), samples.end(), std::back_inserter(telling),
                 [&](const Sample& sample) { return sample.mean.at(channel) > 0; });
    std::map<std::pair<int, int>, std::vector<double>> ratios;
    for (std::size_t i = 0; i < telling.size(); ++i) {
        const std::size_t end = std::min(i + 1 + kMostPartners, telling.size());
        for (std::size_t j = i + 1; j < end && telling[j].cell == telling[i].cell; ++j) {
            ratios[{telling[i].layer, telling[j].layer}].push_back(
                double{telling[j].mean.at(channel)} / double{telling[i].mean.at(channel)});
        }
    }
    std::vector<Link> links;
    for (auto& [pair, values] : ratios) {
        const auto median = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
        std::nth_element(values.begin(), median, values.end());
        links.push_back(
            {pair.first, pair.second, std::log(*median), static_cast<double>(values.size())});
    }
    return links;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// By conjugate gradients. They start from 0 and never leave the space in which each connected set
/// of layers sums to 0, so a panorama keeps its brightness and a lone layer its own.
std::vector<double> fit_logarithms(const std::vector<Link>& links, std::size_t count) {
    std::vector<double> residual(count);
    for (const Link& link : links) {
        residual[link.first] += link.weight * link.step;
        residual[link.second] -= link.weight * link.step;
    }
    std::vector<double> fit(count);
    std::vector<double> direction = residual;
    double error = dot(residual, residual);
    const double enough = 1e-16 * std::max(error, 1.0);
    for (std::size_t round = 0; round < 10 * count && error > enough; ++round) {
        std::vector<double> response(count);
        for (const Link& link : links) {
            const double pull = link.weight * (direction[link.first] - direction[link.second]);
            response[link.first] += pull;
            response[link.second] -= pull;
        }
        const double length = error / dot(direction, response);
        for (std::size_t i = 0; i < count; ++i) {
            fit[i] += length * direction[i];
            residual[i] -= length * response[i];
        }
        const double earlier_error = std::exchange(error, dot(residual, residual));
        for (std::size_t i = 0; i < count; ++i) {
            direction[i] = residual[i] + error / earlier_error * direction[i];
        }
    }
    return fit;
}

/// Rounded, so that the last bits of a host's logarithm do not show.
float gain_of(double logarithm) {
    constexpr double kSteps = 1 << 14;
    constexpr double kFarthest = 20;
    const double rounded = std::round(logarithm * kSteps) / kSteps;
    return static_cast<float>(std::exp(std::clamp(rounded, -kFarthest, kFarthest)));
}

} // namespace

std::vector<Rgb32f> find_gains(Queue& queue, const LayerSet& set,
                               const std::vector<PanoramaLayer>& layers) {
    const std::vector<Sample> samples = sample_layers(queue, set, layers);
    const auto fit = [&](std::size_t channel) {
        return fit_logarithms(link_layers(samples, channel), layers.size());
    };
    const std::array logarithms{fit(0), fit(1), fit(2)};
    std::vector<Rgb32f> gains;
    gains.reserve(layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) {
        gains.push_back(
            {gain_of(logarithms[0][i]), gain_of(logarithms[1][i]), gain_of(logarithms[2][i])});
    }
    return gains;
}

} // namespace ocellus::detail
