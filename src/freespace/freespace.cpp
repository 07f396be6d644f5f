// Free space after Badino, Franke and Mester 2007: obstacle pixels are counted into a polar grid,
// and dynamic programming finds the boundary across its columns.

#include "freespace/boundary.hpp"
#include "freespace/lens.hpp"
#include "primitives/depth_source.hpp"
#include "runtime/operation.hpp"

#include <ocellus/freespace.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

using namespace detail;
using namespace detail::freespace;

static_assert(sizeof(Ground) == 17 * sizeof(float) && sizeof(Stixel) == 10 * sizeof(float),
              "cl/freespace/results.h declares these too");

void estimate_ground(Queue& queue, const DepthSource& source, const GroundSettings& settings,
                     const Buffer<Ground>& ground) {
    const Program program(queue, "freespace/ground.cl", {}, shape(queue) == Shape::Cpu ? 1 : 256);
    const auto samples = queue.buffer<Float4>(kSampleCount);
    const auto hypotheses = queue.buffer<Float4>(kHypothesisCount);
    program.launch("sample_depth", items(kSampleCount), source.pixels, source.rays, source.format,
                   settings, samples);
    program.launch("score_planes", groups(kHypothesisCount), samples, settings, hypotheses);
    program.launch("fit_ground", groups(1), samples, hypotheses, settings, ground);
}

/// Everything after the ground, for a picture that is not empty.
void find_free_space(Queue& queue, const DepthSource& source, const Lens& lens,
                     const GridSettings& grid, BoundaryMethod method, const FreeSpace& result) {
    const Size size = result.mask.size();
    const int blocks = ceil_div(size.width, kLanes);
    const bool on_cpu = shape(queue) == Shape::Cpu;
    const auto launch_with_view = [&](const Program& program, std::string_view kernel,
                                      const Range& range, const auto&... arguments) {
        program.launch(kernel, range, result.ground, lens.projection, source.rays, lens.shifts,
                       arguments...);
    };

    const auto codes = queue.image<std::uint16_t>({blocks * kLanes, size.height});
    queue.fill(result.evidence, Evidence{});
    launch_with_view(Program(queue, "freespace/classify.cl"), "classify_pixels",
                     items(blocks, size.height), source.pixels, source.rays, source.format, grid,
                     result.mask, codes, result.evidence);

    const Buffer<std::int32_t> stops = find_stops(queue, result.evidence, grid, method);

    // A column is one long serial walk, so small groups spread them over the whole device.
    const Program stixels(queue, "freespace/stixels.cl", {{"BATCH", on_cpu ? 1 : 16}}, 32);
    const auto summary = queue.image<std::int32_t>({codes.width(), kSummaryRows});
    launch_with_view(stixels, "describe_columns",
                     groups(ceil_div(summary.width(), stixels.group_size())), codes, grid, stops,
                     result.stixels, summary);

    const int map_run = on_cpu ? 64 : 1;
    const Program grids(queue, "freespace/grids.cl",
                        {{"BATCH", on_cpu ? 1 : 4}, {"MAP_RUN", map_run}});
    launch_with_view(grids, "draw_columns", items(blocks, std::max(size.height, grid.cells)), codes,
                     grid, summary, result.evidence, result.free, result.polar);
    launch_with_view(grids, "draw_map", items(ceil_div(result.map.height(), map_run), grid.cells),
                     grid, result.polar, result.map.height(), result.map);
}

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
    } else {
        find_free_space(queue, source, lens, grid, options.method, result);
    }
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
        return "the depths are absurd (under 5 cm, over 300 m, or from disparities wider than the "
               "picture): check the scale, the baseline, and whether this is depth or disparity";
    }
    return "unknown status";
}

} // namespace ocellus
