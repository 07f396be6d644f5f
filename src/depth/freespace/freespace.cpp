// Free space after Badino, Franke and Mester 2007: obstacle pixels are counted into a polar grid,
// and dynamic programming finds the boundary across its columns.

#include "depth/freespace/boundary.hpp"
#include "depth/freespace/frame.hpp"
#include "depth/freespace/lens.hpp"
#include "depth/freespace/upright.hpp"
#include "depth/maps/depth_source.hpp"
#include "runtime/operation.hpp"

#include <ocellus/freespace.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus {
namespace {

using namespace detail;
using namespace detail::freespace;

static_assert(sizeof(Ground) == 17 * sizeof(float) && sizeof(Stixel) == 10 * sizeof(float),
              "results.h of cl/depth/ground and of cl/depth/freespace declare these too");
static_assert(kScanBeams == kBeams);

constexpr std::string_view kMeasureProgram = "depth/freespace/measure.cl";

/// Single work-items walk whole columns, and must beat a watchdog.
constexpr int kMaxSide = 1 << 17;

void estimate_ground(Queue& queue, const DepthSource& source, const GroundSettings& settings,
                     const Buffer<Ground>& ground) {
    const auto samples = queue.buffer<float>(kSampleFields * kMaxSamples);
    Program(queue, kMeasureProgram)
        .launch("sample_depth", items(settings.sample_side * settings.sample_side), source.pixels,
                source.rays, source.format, settings, samples);
    fit_plane(queue, samples, settings, ground);
}

/// The stages after the ground, for a picture that is not empty.
class Stages {
public:
    Stages(Queue& queue, const DepthSource& source, const Lens& lens, const GridSettings& grid,
           const FreeSpace& result)
        : queue_(queue), source_(source), lens_(lens), projection_(lens.projection), grid_(grid),
          result_(result), on_cpu_(on_cpu(queue)), size_(result.mask.size()),
          ragged_(queue.buffer<std::int32_t>(kPictureSectors)),
          spans_(queue.buffer<std::int32_t>(2 * ceil_div(size_.width, kLanes))),
          codes_(queue.image<std::uint16_t>({round_up(size_.width, kLanes), size_.height})),
          summary_(queue.image<std::int32_t>({codes_.width(), kSummaryRows})) {}

    void find_surface(const SurfaceSettings& settings) {
        const auto patches = queue_.buffer<std::int32_t>(kPatchWords * kPictureSectors * kRings);
        Program(queue_, kMeasureProgram)
            .launch("measure_patches", groups(kPictureSectors), result_.ground, source_.pixels,
                    source_.rays, source_.format, settings, patch_row_step(size_), patches, ragged_,
                    spans_, result_.scan);
        surface_ = grow_surface(queue_, result_.ground, patches, settings);
        projection_.sectors_per_column =
            (kPictureSectors - 1.0F) / static_cast<float>(codes_.width());
        projection_.rings_per_root = settings.rings_per_root;
    }

    void classify_pixels() const {
        const Program program(queue_, "depth/freespace/classify_*.cl");
        const Range range =
            on_cpu_ ? tasks(ceil_div(size_.width, kTileWidth), ceil_div(size_.height, kTileHeight))
                    : items(codes_.width() / kLanes, size_.height);
        queue_.fill(result_.evidence, ObstacleEvidence{});
        launch(program, "classify_pixels", range, source_.pixels, source_.rays, source_.format,
               grid_, ragged_, result_.mask, codes_, spans_, result_.evidence);
        const Program drops(queue_, "depth/freespace/drops.cl");
        launch(drops, "judge_drops", columns_of(drops), source_.pixels, source_.format, grid_,
               spans_, codes_, result_.mask, result_.evidence);
    }

    void describe_columns(const Buffer<std::int32_t>& stops) const {
        const Program program(queue_, "depth/freespace/stixels.cl");
        launch(program, "describe_columns", columns_of(program), codes_, grid_, stops,
               result_.stixels, summary_, result_.scan.view());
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
    /// A sub-group shares a column. Without sub-groups each work-item has its own.
    Range columns_of(const Program& program) const {
        const int columns_per_group = program.group_size() / std::max(program.sub_group_size(), 1);
        return groups(ceil_div(codes_.width(), columns_per_group));
    }

    /// For the kernels whose first parameters make up a View.
    template <class... Arguments>
    void launch(const Program& program, std::string_view kernel, const Range& range,
                const Arguments&... arguments) const {
        program.launch(kernel, range, result_.ground, projection_, source_.rays, lens_.shifts,
                       surface_, arguments...);
    }

    Queue& queue_;
    const DepthSource& source_;
    const Lens& lens_;
    Projection projection_;
    const GridSettings& grid_;
    const FreeSpace& result_;
    bool on_cpu_;
    Size size_;
    Buffer<std::int32_t> ragged_, spans_;
    Buffer<Float2> surface_;
    Image<std::uint16_t> codes_;
    Image<std::int32_t> summary_;
};

/// For a picture that is upright. `result` holds what may be reused.
FreeSpace upright_space(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                        const FreeSpaceOptions& options, const std::optional<Fused>& fused,
                        FreeSpace result) {
    const std::optional<Expectation> expected = fused ? fused->expected : std::nullopt;
    const Size size = depth.size();
    const DepthSource source(queue, depth, camera);
    const Lens lens(queue, camera, size);
    GridSettings grid = grid_settings(depth, camera, options);
    grid.trusts_assumed = expected || (options.pitch && options.roll) ? 1 : 0;
    grid.frees_beyond = fused ? 1 : 0;

    result.extent = frame_extent(options);
    result.labels = {};
    const Size polar_size{size.empty() ? 0 : size.width, grid.cells};
    reuse_or_allocate(queue, result.ground, 1);
    reuse_or_allocate(queue, result.mask, size);
    reuse_or_allocate(queue, result.free, size);
    reuse_or_allocate(queue, result.stixels, static_cast<std::size_t>(polar_size.width));
    reuse_or_allocate(queue, result.evidence, polar_size);
    reuse_or_allocate(queue, result.polar, polar_size);
    reuse_or_allocate(queue, result.map, result.extent.size);
    reuse_or_allocate(queue, result.scan, kScanBeams);

    estimate_ground(queue, source,
                    ground_settings(depth, camera, options, expected, lens.greatest_ray),
                    result.ground);
    if (size.empty()) {
        queue.fill(result.scan, std::numeric_limits<float>::quiet_NaN());
        queue.fill(result.map, kUnknown);
        return result;
    }
    Stages stages(queue, source, lens, grid, result);
    stages.find_surface(surface_settings(depth, camera, options));
    stages.classify_pixels();
    stages.describe_columns(find_stops(queue, result.evidence, grid, options.method));
    stages.draw_grids();
    return result;
}

} // namespace

FreeSpace detail::freespace::frame_space(Queue& queue, const DepthView& depth,
                                         const Intrinsics& camera, FreeSpaceOptions options,
                                         std::optional<Fused> fused, FreeSpace reuse) {
    constexpr std::string_view kOperation = "free_space";
    validate(options);
    require_between(kOperation, "the map's width", depth.size().width, 0, kMaxSide);
    require_between(kOperation, "the map's height", depth.size().height, 0, kMaxSide);
    if (!options.mask.empty()) {
        require_same_size(kOperation, "mask", options.mask.size(), "depth", depth.size());
    }
    Expectation* const expected = fused && fused->expected ? &*fused->expected : nullptr;
    const double roll = options.roll.value_or(expected != nullptr ? expected->roll : 0);
    const int turns = quarter_turns(roll);
    if (options.roll) {
        options.roll = remaining_roll(roll);
    } else if (expected != nullptr) {
        expected->roll = remaining_roll(roll);
    }
    const UprightDepth upright(queue, depth, camera, turns, options.mask);
    reuse.quarter_turns = turns;
    if (turns == 0) {
        return upright_space(queue, upright.depth(), camera, options, fused, std::move(reuse));
    }
    std::array own{std::exchange(reuse.mask, {}), std::exchange(reuse.free, {})};
    FreeSpace result =
        upright_space(queue, upright.depth(), upright.camera(), options, fused, std::move(reuse));
    const std::array pictures{&result.mask, &result.free};
    for (std::size_t i = 0; i < own.size(); ++i) {
        reuse_or_allocate(queue, own[i], depth.size());
        turn_back(queue, *pictures[i], turns, own[i]);
        *pictures[i] = own[i];
    }
    turn_back(queue, result.ground, turns);
    return result;
}

FreeSpace free_space(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                     const FreeSpaceOptions& options, FreeSpace reuse) {
    return frame_space(queue, depth, camera, options, std::nullopt, std::move(reuse));
}

} // namespace ocellus
