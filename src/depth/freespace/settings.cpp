#include "depth/freespace/settings.hpp"

#include "depth/maps/depth_source.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::detail::freespace {
namespace {

constexpr int kMaxCellsToASide = 8192;

// The ground may miss its plane by this share of the camera's height.
constexpr float kUnevenness = 0.01F;

// An obstacle's pixels lie within this many standard deviations of its range.
constexpr double kWindowSigmas = 2;

double cells_in(double length, double cell_size) {
    constexpr double kRoundingSlack = 1e-6; // 5 / 0.05 is 100 cells, however it rounds
    return std::max(1.0, std::ceil(length / cell_size - kRoundingSlack));
}

/// A small picture has a coarser lattice, so that its pixels are not counted many times over.
int sample_side(Size size) {
    constexpr int kMinSampleSide = 16;
    int side = kMaxSampleSide;
    while (side > kMinSampleSide && Size{side, side}.area() > size.area()) {
        side /= 2;
    }
    return side;
}

/// The standard deviation of the input's inverse depth, in 1/m.
double inverse_depth_noise(const DepthView& depth, const Intrinsics& camera,
                           const FreeSpaceOptions& options) {
    return is_disparity(depth.encoding())
               ? options.disparity_noise / (camera.fx * depth.encoding().baseline)
               : options.depth_noise;
}

} // namespace

void check(std::string_view operation, const FreeSpaceOptions& options) {
    check_options(operation, options);
    if (options.plain_rule) {
        check_options(operation, *options.plain_rule);
    }
    require_between(operation, "max_range / cell_size",
                    cells_in(options.max_range, options.cell_size), 1, kMaxCells);
    require_between(operation, "half_width / cell_size",
                    cells_in(options.half_width, options.cell_size), 1, kMaxCellsToASide);
    require(options.clearance > options.min_obstacle_height, operation,
            "clearance must be greater than min_obstacle_height");
    require_between(operation, "max_camera_height", options.max_camera_height,
                    options.min_camera_height, HUGE_VAL);
}

MapExtent frame_extent(const FreeSpaceOptions& options) {
    const auto ahead = static_cast<int>(cells_in(options.max_range, options.cell_size));
    const auto aside = static_cast<int>(cells_in(options.half_width, options.cell_size));
    return {{ahead, 2 * aside}, options.cell_size, 0, -aside * options.cell_size};
}

GroundSettings ground_settings(const DepthView& depth, const Intrinsics& camera,
                               const FreeSpaceOptions& options,
                               const std::optional<Expectation>& expected, double greatest_ray) {
    GroundSettings settings = plane_bounds(options, expected);
    settings.unevenness = kUnevenness;
    settings.sample_side = sample_side(depth.size());
    settings.noise = static_cast<float>(inverse_depth_noise(depth, camera, options));
    settings.least_inverse_depth = static_cast<float>(1 / options.max_range);
    double absurd_above = 1 / kMinPlausibleDepth;
    if (is_disparity(depth.encoding())) {
        const DepthEncoding& encoding = depth.encoding();
        const double widest = depth.size().width + encoding.disparity_offset;
        absurd_above = std::min(absurd_above, widest / (camera.fx * encoding.baseline));
    }
    settings.absurd_below = static_cast<float>(1 / kMaxPlausibleDepth);
    settings.absurd_above = static_cast<float>(absurd_above);
    settings.ray_scale = static_cast<float>(1 / greatest_ray);
    return settings;
}

int patch_row_step(Size size) {
    return ceil_div(size.height, kPatchRows);
}

SurfaceSettings surface_settings(const DepthView& depth, const Intrinsics& camera,
                                 const FreeSpaceOptions& options) {
    SurfaceSettings settings = surface_bounds(options, options.max_range);
    settings.sectors = kPictureSectors;
    settings.is_matched = is_disparity(depth.encoding()) ? 1 : 0;
    settings.max_bank = static_cast<float>(options.max_bank);
    settings.sector_angle =
        static_cast<float>(depth.size().width / camera.fx / (kPictureSectors - 1));
    settings.ray_angle = static_cast<float>(patch_row_step(depth.size()) / camera.fy);
    settings.noise = static_cast<float>(inverse_depth_noise(depth, camera, options));
    return settings;
}

GridSettings grid_settings(const DepthView& depth, const Intrinsics& camera,
                           const FreeSpaceOptions& options) {
    const double cell = options.cell_size;
    const double noise = inverse_depth_noise(depth, camera, options);
    GridSettings grid{};
    grid.cells = frame_extent(options).size.width;
    grid.cell_size = static_cast<float>(cell);
    while (grid.cells << (grid.range_shift + 1) <= 1 << kRangeBits) {
        ++grid.range_shift;
    }
    grid.steps_per_metre = static_cast<float>((1 << grid.range_shift) / cell);
    grid.noise = static_cast<float>(noise);
    grid.is_matched = is_disparity(depth.encoding()) ? 1 : 0;
    grid.min_height = static_cast<float>(options.min_obstacle_height);
    grid.sill_height = static_cast<float>(options.sill_height);
    grid.clearance = static_cast<float>(options.clearance);
    grid.min_drop = static_cast<float>(options.min_drop);
    grid.cross_fall = static_cast<float>(options.cross_fall);
    grid.max_gap = static_cast<float>(options.max_gap);
    grid.window_growth = static_cast<float>(kWindowSigmas * noise * cell);

    // The least obstacle weighs as much as the two jumps that the boundary makes to go around it.
    constexpr int kLeastObstacleWeight = 2 * kJumpCost * kWeightScale;
    grid.standing_weight = kLeastObstacleWeight / options.min_obstacle_pixels;
    const double pixel_area = cell * cell / (camera.fx * camera.fy);
    grid.hanging_growth =
        static_cast<float>(kLeastObstacleWeight * pixel_area / options.min_hanging_area);

    grid.plain_first_row = -1;
    if (const auto& rule = options.plain_rule) {
        const int height = depth.size().height;
        grid.plain_first_row = height - static_cast<int>(std::lround(rule->bottom_share * height));
        grid.plain_threshold = static_cast<float>(rule->threshold);
    }
    return grid;
}

} // namespace ocellus::detail::freespace
