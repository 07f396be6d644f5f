// The caller's options: their table, their checks, and the kernels' parameters that follow.

#include "image/superpixels/stages.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::detail::clustering {
namespace {

constexpr int kMaxWidth = 1 << 20; // one work-group takes a row
constexpr int kMinSize = 4;
constexpr int kMaxSize = 32768;   // positions within a cell are summed in 32 bits
constexpr int kMaxNaspSize = 512; // one work-group visits nine cells
/// A cell has at least this many sampled columns if it is as wide, and fewer than twice as many.
constexpr int kSampleColumns = 16;

constexpr double kLightnessSteps = 2.55;
/// Differences of hue mark the borders of objects more surely than those of light do.
constexpr double kChromaEmphasis = 2;
constexpr double kColorShareWithDepth = 0.5;
/// What it costs a pixel with depth to join a centre without any: that of a clear edge.
constexpr double kMissingDepthCost = 20;

/// Refinement keeps superpixels regular by the length of their borders, so it needs only this
/// share of the pull toward their centres, and the clustering before it a looser one too.
constexpr double kRefinedCompactness = 0.1;
constexpr double kCompactnessBeforeRefining = 0.8;
/// The cost of one pixel side of border, as a share of the compactness.
constexpr double kBorderCost = 0.22;

int max_size(const SuperpixelOptions& options) {
    return options.metric == SuperpixelMetric::Nasp ? kMaxNaspSize : kMaxSize;
}

/// The whole number nearest to `wanted` that keeps the cells within their limits.
int cells_along(int length, double wanted, int largest) {
    const int fewest = ceil_div(length, largest);
    const int most = std::max(length / kMinSize, 1);
    return static_cast<int>(std::clamp<double>(std::round(wanted), fewest, most));
}

Axis make_axis(int length, int cells, int sample_step) {
    const auto scaled = [](int value) { return static_cast<std::uint64_t>(value) << 32U; };
    Axis axis{};
    axis.length = length;
    axis.cells = cells;
    axis.whole_step = length / cells;
    axis.step_fraction = static_cast<unsigned>(ceil_div(scaled(length % cells), cells));
    axis.inverse_step =
        static_cast<unsigned>(std::min<std::uint64_t>(scaled(cells) / length, UINT32_MAX));
    axis.sample_step = sample_step;
    return axis;
}

/// `compactness` is the cost of a distance of one cell.
Weights make_weights(const Grid& grid, const SuperpixelOptions& options, bool has_depth,
                     double compactness) {
    constexpr double kLn2 = 0.6931471805599453;
    const double pixels_per_cost = cell_side(grid) / compactness;
    const double color = pixels_per_cost * (has_depth ? kColorShareWithDepth : 1);
    const double missing_depth = pixels_per_cost * kMissingDepthCost;
    const double border = pixels_per_cost * kBorderCost * options.compactness;
    Weights weights{};
    weights.lightness = static_cast<float>(color / kLightnessSteps);
    weights.chroma = static_cast<float>(color * kChromaEmphasis);
    weights.depth = static_cast<float>(pixels_per_cost * options.depth_weight * kLn2 /
                                       int{kDepthStepsPerOctave});
    weights.normal =
        static_cast<float>(pixels_per_cost * options.normal_weight / int{kNormalSteps});
    weights.missing_depth = static_cast<float>(missing_depth * missing_depth);
    weights.border = static_cast<float>(border * border);
    return weights;
}

} // namespace

void check_request(const SuperpixelOptions& options, Size size, bool has_depth) {
    require_between(kOperation, "the picture's width", size.width, 0, kMaxWidth);
    check_options(kOperation, options);
    if (!options.mask.empty()) {
        require_same_size(kOperation, "picture", size, "mask", options.mask.size());
    }
    if (options.metric != SuperpixelMetric::Nasp) {
        require(options.update == SuperpixelUpdate::Mean, kOperation,
                "the bilateral update needs the NASP metric");
        return;
    }
    require(has_depth, kOperation, "the NASP metric needs depth");
    require_between(kOperation, "size", options.size, kMinSize, kMaxNaspSize);
    const NaspSigmas& sigmas = options.sigmas;
    if (options.update == SuperpixelUpdate::Bilateral) {
        // The update's Gaussians divide by these two.
        require_between(kOperation, "sigmas.color", sigmas.color, 0.01F, HUGE_VAL);
        require_between(kOperation, "sigmas.space", sigmas.space, 0.01F, HUGE_VAL);
    }
    require_positive(kOperation, "the sum of the sigmas",
                     sigmas.color + sigmas.space + sigmas.depth + sigmas.normal);
}

Grid make_grid(Size size, const SuperpixelOptions& options, double included_share) {
    const int shorter = std::min(size.width, size.height);
    const int longer = std::max(size.width, size.height);
    const auto area = static_cast<double>(size.area());
    const double count = options.count / std::max(included_share, 1 / area);
    const double side = options.count > 0 ? std::sqrt(area / count) : options.size;
    // The longer side makes up for the rounding of the shorter.
    const int across = cells_along(shorter, shorter / side, max_size(options));
    const int along =
        cells_along(longer, options.count > 0 ? count / across : longer / side, max_size(options));
    const bool is_wide = size.width >= size.height;
    const int columns = is_wide ? along : across;
    const int rows = is_wide ? across : along;
    return {make_axis(size.width, columns, std::max(size.width / columns / kSampleColumns, 1)),
            make_axis(size.height, rows, ceil_div(ceil_div(size.height, rows), kSampleRows))};
}

double cell_side(const Grid& grid) {
    return std::sqrt(static_cast<double>(grid.x.length) * grid.y.length / cell_count(grid));
}

Weights clustering_weights(const Grid& grid, const SuperpixelOptions& options, bool has_depth) {
    return make_weights(grid, options, has_depth,
                        options.compactness * (options.refine ? kCompactnessBeforeRefining : 1));
}

Weights refinement_weights(const Grid& grid, const SuperpixelOptions& options, bool has_depth) {
    return make_weights(grid, options, has_depth, options.compactness * kRefinedCompactness);
}

NaspWeights nasp_weights(const Grid& grid, const NaspSigmas& sigmas) {
    const double total = double{sigmas.color} + sigmas.space + sigmas.depth + sigmas.normal;
    const auto weight = [&](double sigma, double unit) {
        const double root = unit * sigma / total;
        return static_cast<float>(root * root);
    };
    const auto falloff = [](double sigma) {
        return static_cast<float>(0.5 / std::max(sigma * sigma, 1e-6));
    };
    const double side = (static_cast<double>(grid.x.length) / grid.x.cells +
                         static_cast<double>(grid.y.length) / grid.y.cells) /
                        2;
    return {weight(sigmas.color, 1),    weight(sigmas.space, side), weight(sigmas.depth, 1),
            weight(sigmas.normal, 255), falloff(sigmas.color),      falloff(sigmas.space)};
}

} // namespace ocellus::detail::clustering

namespace ocellus {

OptionTable option_table(SuperpixelOptions& options) {
    using namespace detail::clustering;
    NaspSigmas& sigmas = options.sigmas;
    return {
        OptionInfo("size", &options.size, "Side of a superpixel")
            .in("pixels")
            .range(kMinSize, kMaxSize),
        OptionInfo("count", &options.count, "About this many superpixels").range(1).or_zero(),
        OptionInfo("compactness", &options.compactness, "Higher is squarer, lower follows edges")
            .range(0.01, 1e4),
        OptionInfo("iterations", &options.iterations, "How often the centres move").range(0, 1000),
        OptionInfo("refine", &options.refine, "Move borders closer to edges afterwards"),
        OptionInfo("depth_weight", &options.depth_weight, "Cost of a difference of 1 in ln z")
            .range(0, 1e5),
        OptionInfo("normal_weight", &options.normal_weight, "Cost of a turn of 60 degrees")
            .range(0, 1e5),
        OptionInfo("skip_missing_depth", &options.skip_missing_depth,
                   "No label for pixels without depth"),
        OptionInfo("metric", &options.metric, "lab|nasp",
                   "The distance to a centre; nasp needs depth"),
        OptionInfo("update", &options.update, "mean|bilateral",
                   "How centres move; bilateral needs the nasp metric"),
        OptionInfo("sigmas",
                   {{"sigmas.color", &sigmas.color},
                    {"sigmas.space", &sigmas.space},
                    {"sigmas.depth", &sigmas.depth},
                    {"sigmas.normal", &sigmas.normal}},
                   "For the nasp metric")
            .range(0, 1e6),
    };
}

} // namespace ocellus
