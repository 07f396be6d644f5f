// Free space after Badino, Franke and Mester 2007: obstacle pixels are counted into a polar grid,
// and dynamic programming finds the boundary across its columns.

#include "depth/freespace/boundary.hpp"
#include "depth/freespace/lens.hpp"
#include "depth/maps/depth_source.hpp"
#include "runtime/operation.hpp"

#include <ocellus/freespace.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

using namespace detail;
using namespace detail::freespace;

static_assert(sizeof(Ground) == 17 * sizeof(float) && sizeof(Stixel) == 10 * sizeof(float),
              "results.h of cl/depth/ground and of cl/depth/freespace declare these too");

/// Single work-items walk whole columns, and must beat a watchdog.
constexpr int kMaxSide = 1 << 17;

void estimate_ground(Queue& queue, const DepthSource& source, const GroundSettings& settings,
                     const Buffer<Ground>& ground) {
    const Program program(queue, "depth/ground/ground.cl");
    const int count = settings.sample_side * settings.sample_side;
    const auto samples = queue.buffer<Float4>(kMaxSamples);
    const auto hypotheses = queue.buffer<Float4>(count / kSamplesPerHypothesis);
    program.launch("sample_depth", items(count), source.pixels, source.rays, source.format,
                   settings, samples);
    program.launch("score_planes", groups(hypotheses.size()), samples, settings, hypotheses);
    program.launch("fit_ground", groups(1), samples, hypotheses, settings, ground);
}

/// The stages after the ground, for a picture that is not empty.
class Stages {
public:
    Stages(Queue& queue, const DepthSource& source, const Lens& lens, const GridSettings& grid,
           const FreeSpace& result)
        : queue_(queue), source_(source), lens_(lens), grid_(grid), result_(result),
          on_cpu_(on_cpu(queue)), size_(result.mask.size()),
          codes_(queue.image<std::uint16_t>({round_up(size_.width, kLanes), size_.height})),
          summary_(queue.image<std::int32_t>({codes_.width(), kSummaryRows})) {}

    void classify_pixels() const {
        const Program program(queue_, "depth/freespace/classify_*.cl");
        const Range range =
            on_cpu_ ? tasks(ceil_div(size_.width, kTileWidth), ceil_div(size_.height, kTileHeight))
                    : items(codes_.width() / kLanes, size_.height);
        queue_.fill(result_.evidence, ObstacleEvidence{});
        launch(program, "classify_pixels", range, source_.pixels, source_.rays, source_.format,
               grid_, result_.mask, codes_, result_.evidence);
    }

    void describe_columns(const Buffer<std::int32_t>& stops) const {
        const Program program(queue_, "depth/freespace/stixels.cl");
        // A sub-group shares a column. Without sub-groups each work-item has its own.
        const int columns_per_group = program.group_size() / std::max(program.sub_group_size(), 1);
        launch(program, "describe_columns", groups(ceil_div(summary_.width(), columns_per_group)),
               codes_, grid_, stops, result_.stixels, summary_);
    }

    void draw_grids() const {
        const Program program(queue_, "depth/freespace/grids/grids_*.cl");
        const auto rows_of = [&](int width, int rows) {
            return on_cpu_ ? tasks(1, rows) : items(width, rows);
        };
        // A polar cell may search its whole column for the ground on both sides of a hole.
        constexpr std::size_t kStepsPerLaunch = std::size_t{1} << 31;
        const auto band =
            static_cast<int>(std::clamp<std::size_t>(kStepsPerLaunch / size_.area(), 1, kMaxCells));
        for (int first = 0; first < grid_.cells; first += band) {
            const int end =
                first + band < grid_.cells ? first + band : std::max(size_.height, grid_.cells);
            launch(program, "draw_columns", rows_of(size_.width, end - first), codes_, grid_,
                   summary_, result_.evidence, result_.free, result_.polar, first);
        }
        launch(program, "draw_map", rows_of(result_.map.height(), grid_.cells), grid_,
               result_.polar, result_.map.height(), result_.map);
    }

private:
    /// For the kernels whose first parameters make up a View.
    template <class... Arguments>
    void launch(const Program& program, std::string_view kernel, const Range& range,
                const Arguments&... arguments) const {
        program.launch(kernel, range, result_.ground, lens_.projection, source_.rays, lens_.shifts,
                       arguments...);
    }

    Queue& queue_;
    const DepthSource& source_;
    const Lens& lens_;
    const GridSettings& grid_;
    const FreeSpace& result_;
    bool on_cpu_;
    Size size_;
    Image<std::uint16_t> codes_;
    Image<std::int32_t> summary_;
};

std::string rounded(float value, double steps) {
    return to_text(std::round(value * steps) / steps + 0.0); // adding zero turns -0 into 0
}

std::string stance_text(const CameraStance& stance) {
    return "height " + rounded(stance.height, 100) + " m, pitch " + rounded(stance.pitch, 10) +
           " and roll " + rounded(stance.roll, 10) + " degrees";
}

} // namespace

FreeSpace free_space(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                     const FreeSpaceOptions& options, FreeSpace reuse) {
    validate(options);
    const Size size = depth.size();
    require_between("free_space", "the map's width", size.width, 0, kMaxSide);
    require_between("free_space", "the map's height", size.height, 0, kMaxSide);
    const DepthSource source(queue, depth, camera);
    const Lens lens(queue, camera, size);
    const GridSettings grid = grid_settings(depth, camera, options);

    FreeSpace result = std::move(reuse);
    result.extent = frame_extent(options);
    const Size polar_size{size.empty() ? 0 : size.width, grid.cells};
    reuse_or_allocate(queue, result.ground, 1);
    reuse_or_allocate(queue, result.mask, size);
    reuse_or_allocate(queue, result.free, size);
    reuse_or_allocate(queue, result.stixels, static_cast<std::size_t>(polar_size.width));
    reuse_or_allocate(queue, result.evidence, polar_size);
    reuse_or_allocate(queue, result.polar, polar_size);
    reuse_or_allocate(queue, result.map, result.extent.size);

    estimate_ground(queue, source, ground_settings(depth, camera, options, lens.greatest_ray),
                    result.ground);
    if (size.empty()) {
        queue.fill(result.map, kUnknown);
        return result;
    }
    const Stages stages(queue, source, lens, grid, result);
    stages.classify_pixels();
    stages.describe_columns(find_stops(queue, result.evidence, grid, options.method));
    stages.draw_grids();
    return result;
}

std::string describe(const Ground& ground) {
    switch (ground.status) {
    case GroundStatus::Found:
        return "ground found: camera at " + stance_text(ground.camera);
    case GroundStatus::Contradicted:
        return "the camera is taken to be at " + stance_text(ground.camera) +
               ", but the ground in view gives " + stance_text(ground.measured) +
               ", so the floor may show as a wall or a drop";
    case GroundStatus::Assumed:
        return "the camera is taken to be at " + stance_text(ground.camera) +
               ", but no such ground is in view";
    case GroundStatus::NotFound:
        return "no ground in view, so nothing is free: no plane lies at a plausible height and "
               "tilt";
    case GroundStatus::NoDepth:
        return "no ground in view, so nothing is free: the map holds no measurements";
    case GroundStatus::AbsurdDepth:
        return "the depths are absurd (under 4 cm, over 300 m, or from disparities wider than the "
               "picture): check the scale, the baseline, and whether this is depth or disparity";
    }
    return "unknown status";
}

} // namespace ocellus
