// Free space all around a lidar. It takes no notice of rings or of the points' order, so any
// pattern of beams will do.

#include "cloud/octree/body.hpp"
#include "cloud/octree/host_points.hpp"
#include "depth/freespace/settings.hpp"
#include "geometry/angles.hpp"
#include "runtime/operation.hpp"

#include <ocellus/freespace.hpp>

#include <cmath>

namespace ocellus {
namespace {

using namespace detail;
using namespace detail::freespace;

#include "depth/lidar/settings.h"

// The plane is fitted to the ground within this many metres.
constexpr float kPlaneReach = 20;
// Of a point's height, in metres.
constexpr float kHeightNoise = 0.005F;
constexpr float kRoughness = 0.01F;
// Between neighbouring beams of a usual lidar, in radians.
constexpr float kBeamAngle = 0.025F;
// Points are labelled to this many times the map's range.
constexpr double kReachInRanges = 2;

/// The records that the kernels gather by atomics. They lie in one buffer, which one fill clears.
struct Records {
    Records(Queue& queue, Size map)
        : all(zeros<std::int32_t>(queue,
                                  kTrialPatches + kPatches + kSeenWords + kBeams + map.area())),
          lowest(take(kTrialPatches)), patches(take(kPatches)), seen(take(kSeenWords)),
          nearest(take(kBeams)), counts(take(map.area())) {}

    BufferView<std::int32_t> take(std::size_t count) {
        return all.view().slice(std::exchange(used, used + count), count);
    }

    static constexpr int kTrialPatches = kPatchWords * kMaxSamples;
    static constexpr int kPatches = kPatchWords * kRings * kMaxSectors;
    static constexpr int kSeenWords = kBeams * kSeenMasks * kMaskWords;

    Buffer<std::int32_t> all;
    std::size_t used = 0;
    BufferView<std::int32_t> lowest, patches, seen, nearest, counts;
};

GroundSettings plane_settings(const FreeSpaceOptions& options) {
    GroundSettings settings = plane_bounds(options);
    settings.is_lidar = 1;
    settings.sample_side = kMaxSampleSide;
    settings.noise = kHeightNoise + static_cast<float>(options.min_obstacle_height / 8);
    settings.ray_scale = 1 / kPlaneReach;
    settings.assumed_pitch_cosine = options.pitch ? settings.pitch_cosine : 1;
    return settings;
}

SurfaceSettings lidar_surface(const FreeSpaceOptions& options) {
    SurfaceSettings settings = surface_bounds(options, kReachInRanges * options.max_range);
    settings.is_lidar = 1;
    settings.sectors = kMaxSectors;
    settings.sector_angle = static_cast<float>(360 * kRadiansPerDegree / kMaxSectors);
    settings.ray_angle = kBeamAngle;
    settings.max_bank = HUGE_VALF;
    settings.roughness = kRoughness;
    return settings;
}

SweepSettings sweep_settings(const FreeSpaceOptions& options, Size map) {
    SweepSettings settings{};
    settings.min_range = static_cast<float>(options.min_range);
    settings.max_range = static_cast<float>(options.max_range);
    settings.rings_per_root = lidar_surface(options).rings_per_root;
    settings.min_height = static_cast<float>(options.min_obstacle_height);
    settings.clearance = static_cast<float>(options.clearance);
    settings.min_drop = static_cast<float>(options.min_drop);
    settings.max_gap = static_cast<float>(options.max_gap);
    settings.width = map.width;
    settings.height = map.height;
    settings.cell_size = static_cast<float>(options.cell_size);
    settings.cells_per_metre = static_cast<float>(1 / options.cell_size);
    return settings;
}

void find_plane(Queue& queue, const PointSource& source, const FreeSpaceOptions& options,
                const Records& records, const Buffer<Ground>& ground) {
    const GroundSettings settings = plane_settings(options);
    const std::uint32_t stride = std::max(ceil_div(source.layout.count, 1U << kTrialBits), 1U);
    const auto samples = queue.buffer<float>(kSampleFields * kMaxSamples);
    const Program program(queue, "depth/lidar/trials.cl");
    program.launch("find_lowest", groups((1 << kTrialBits) / kTrialsPerGroup), source.rows,
                   source.selection, source.layout, stride, static_cast<float>(options.min_range),
                   settings, records.lowest);
    program.launch("sample_sweep", groups(kMaxSampleSide), source.rows, source.selection,
                   source.layout, stride, records.lowest, settings, samples);
    fit_plane(queue, samples, settings, ground);
}

Defines lanes(Queue& queue) {
    return {{"LANES", on_cpu(queue) ? kLanes : 1}};
}

void label_points(Queue& queue, const PointSource& source, const SurfaceSettings& surface_settings,
                  SweepSettings settings, const Records& records, const FreeSpace& result) {
    constexpr std::size_t kFields = 4;
    const Program program(queue, "depth/lidar/points.cl", lanes(queue));
    settings.points = static_cast<int>(source.layout.count);
    settings.share = tuned(queue, tuning_table::kSweepPointsPerShare);
    const Range shares = groups(ceil_div(settings.points, settings.share));
    const std::uint32_t padded = round_up(source.layout.count, kLanes);
    const auto fields = queue.buffer<float>(kFields * padded);
    program.launch("place_points", shares, source.rows, source.selection, source.layout,
                   result.ground, settings, padded, fields, records.patches);
    const auto surface = grow_surface(queue, result.ground, records.patches, surface_settings);
    program.launch("mark_points", shares, result.ground, surface, settings, padded, fields,
                   records.seen, records.counts);
    program.launch("label_points", shares, settings, padded, fields, records.counts, records.seen,
                   records.nearest, result.labels.view());
}

void draw_scan_and_map(Queue& queue, const SweepSettings& settings, const Records& records,
                       const FreeSpace& result) {
    const Program program(queue, "depth/lidar/beams.cl", lanes(queue));
    const auto traced = queue.buffer<std::int32_t>(kBeams * kTracedMasks * kMaskWords);
    program.launch("trace_beams", items(kBeams), result.ground, settings, records.seen,
                   records.nearest, traced, result.scan.view());
    program.launch("draw_sweep", groups(settings.height), settings, traced, records.counts,
                   result.map);
}

} // namespace

FreeSpace free_space(Queue& queue, const PointsView& cloud, const FreeSpaceOptions& options,
                     FreeSpace reuse) {
    constexpr std::string_view kOperation = "free_space";
    validate(options);
    check_point_count(kOperation, cloud.size());
    require_between(kOperation, "a lidar's roll", options.roll.value_or(0), -kMaxRoll, kMaxRoll);
    require(options.mask.empty() && !options.plain_rule, kOperation,
            "mask and plain_rule are for pictures; min_range hides a lidar's own vehicle");

    FreeSpace result;
    result.ground = std::move(reuse.ground);
    result.labels = std::move(reuse.labels);
    result.scan = std::move(reuse.scan);
    result.map = std::move(reuse.map);
    result.extent = frame_extent(options);
    result.extent.origin_x = -result.extent.size.width * options.cell_size;
    result.extent.size.width *= 2;
    reuse_or_allocate(queue, result.ground, 1);
    reuse_or_allocate(queue, result.labels, cloud.size());
    reuse_or_allocate(queue, result.scan, kScanBeams);
    reuse_or_allocate(queue, result.map, result.extent.size);

    const PointSource source(cloud);
    const Records records(queue, result.extent.size);
    const SweepSettings settings = sweep_settings(options, result.extent.size);
    find_plane(queue, source, options, records, result.ground);
    label_points(queue, source, lidar_surface(options), settings, records, result);
    draw_scan_and_map(queue, settings, records, result);
    return result;
}

} // namespace ocellus
