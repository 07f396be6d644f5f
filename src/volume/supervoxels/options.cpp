// The caller's options: their table, and the grid that follows from them.

#include "volume/supervoxels/stages.hpp"

#include <cfloat>
#include <cmath>

namespace ocellus {
namespace detail::slic {
namespace {

constexpr int kMinSize = 2;
constexpr int kMaxSize = 32768;

/// An axis that has yet to be divided into cells.
struct OpenAxis {
    Axis* axis;
    double spacing;

    double extent() const { return axis->length * spacing; }
};

/// The side of each of `count` cubes that fill the axes.
double cube_side(const std::vector<OpenAxis>& axes, double count) {
    double volume = 1 / count;
    for (const OpenAxis& open : axes) {
        volume *= open.extent();
    }
    return axes.size() == 3 ? std::cbrt(volume) : axes.size() == 2 ? std::sqrt(volume) : volume;
}

/// Divides the axes into about `count` cells that are cubes, and returns their side. The axes with
/// the least freedom come first, and the others make up for their rounding: one whose voxels are
/// longer than a cell, else the shortest.
double divide(std::vector<OpenAxis> axes, double count) {
    double side = 1;
    while (!axes.empty()) {
        side = cube_side(axes, count);
        const auto precedes = [&](const OpenAxis& a, const OpenAxis& b) {
            return std::pair(a.spacing <= side, a.extent()) <
                   std::pair(b.spacing <= side, b.extent());
        };
        const auto next = std::min_element(axes.begin(), axes.end(), precedes);
        Axis& axis = *next->axis;
        axis.cells =
            static_cast<int>(std::clamp<double>(std::round(next->extent() / side), 1, axis.length));
        count /= axis.cells;
        axes.erase(next);
    }
    return side;
}

} // namespace

Grid make_grid(const BandsView& values, const SupervoxelOptions& options,
               const Contents& contents) {
    const Size3 size = values.size();
    const Spacing& spacing = options.spacing;
    Grid grid{
        {size.width, 1, 0}, {size.height, 1, 0}, {size.depth, 1, 0}, values.channels(), 0, 0, 0, 0};
    std::vector<OpenAxis> axes;
    double least_cell = 1;
    double sized_cell = 1;
    for (const OpenAxis& open :
         {OpenAxis{&grid.x, spacing.x}, {&grid.y, spacing.y}, {&grid.z, spacing.z}}) {
        if (open.axis->length > 1) {
            axes.push_back(open);
            least_cell *= kMinSize;
            sized_cell *= options.size;
        }
    }
    const double cell =
        options.count > 0 ? static_cast<double>(contents.voxels) / options.count : sized_cell;
    const double count = static_cast<double>(size.voxels()) / std::max(cell, least_cell);
    const double side = divide(axes, contents.voxels > 0 ? std::max(count, 1.0) : 1);
    for (const OpenAxis& open : axes) {
        open.axis->step = static_cast<float>(open.spacing / side);
    }

    constexpr double kHundred = 100;
    const double low = std::clamp<double>(options.low.value_or(contents.least), -FLT_MAX, FLT_MAX);
    const double range = options.high.value_or(contents.greatest) - low;
    grid.low = static_cast<float>(low);
    grid.gain =
        range > 0 ? static_cast<float>(std::min<double>(int{kTopLevel} / range, FLT_MAX)) : 0;
    grid.level_step = static_cast<float>(kHundred / int{kTopLevel} / options.compactness);
    return grid;
}

} // namespace detail::slic

OptionTable option_table(SupervoxelOptions& options) {
    using namespace detail::slic;
    return {
        OptionInfo("size", &options.size, "Side of a supervoxel")
            .in("voxels")
            .range(kMinSize, kMaxSize),
        OptionInfo("count", &options.count, "About this many supervoxels").range(1).or_zero(),
        OptionInfo("compactness", &options.compactness, "Higher is squarer, lower follows edges")
            .range(0.01, 1e4),
        OptionInfo("iterations", &options.iterations, "How often the centres move").range(0, 1000),
        detail::spacing_option(options.spacing),
        OptionInfo("range", {{"range.low", &options.low}, {"range.high", &options.high}},
                   "The values that count as black and white, else the least and the greatest"),
    };
}

} // namespace ocellus
