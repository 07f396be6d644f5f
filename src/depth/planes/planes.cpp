#include <ocellus/planes.hpp>

#include "depth/maps/depth_source.hpp"
#include "geometry/angles.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

using namespace detail;

#include "depth/planes/records.h"

constexpr std::string_view kName = "planes";
constexpr int kMaxSuperpixels = (1 << kRegionBits) - 1;
// 16 pixels at 640x480. Superpixels under 8 pixels wide hold too few points for a plane.
constexpr double kSuperpixelCount = 1200;
constexpr int kLeastSuperpixelSize = 8;
// Depth that a sensor has smoothed shows less noise between neighbours than it has error.
constexpr float kLeastMeasuredNoise = 0.001F;
// These keep a launch far below a display's watchdog. A step is one superpixel, or one pair of
// regions, in one round.
constexpr std::size_t kBoxPixelsPerLaunch = 1 << 23;
constexpr std::size_t kBoxPixelsPerGroup = 1 << 16;
constexpr int kMergeStepsPerLaunch = 1 << 19;
// The boxes of the superpixels that planes() makes are compact, so up to here they need no plan.
constexpr std::size_t kUnplannedPixels = 1 << 22;

void check(const PictureView& picture, const DepthView& depth, const PlaneOptions& options) {
    require_same_size(kName, "picture", picture.size(), "depth", depth.size());
    check_options(kName, options);
}

int superpixel_size(Size size) {
    const double side = std::sqrt(static_cast<double>(size.area()) / kSuperpixelCount);
    return std::max(kLeastSuperpixelSize, static_cast<int>(std::lround(side)));
}

PlaneSettings settings_for(const PlaneOptions& options, Size size) {
    const double min_pixels =
        std::ceil(double{options.min_share} * static_cast<double>(size.area()));
    return {options.depth_noise,
            kLeastMeasuredNoise,
            options.merge_tolerance,
            options.snap_tolerance,
            options.max_bend * static_cast<float>(kRadiansPerDegree),
            std::max(1, static_cast<int>(min_pixels))};
}

/// Superpixels that one launch walks, with `slices` groups for each.
struct Batch {
    int first, count, slices;
};

/// Launches of bounded work, however large the boxes are and however they overlap. Waits.
std::vector<Batch> plan_batches(Queue& queue, const Superpixels& superpixels) {
    std::vector<Batch> batches;
    std::size_t pixels = 0;
    int label = 0;
    for (const Superpixel& region : queue.download(superpixels.regions)) {
        const std::size_t area = region.box.size().area();
        if (batches.empty() || pixels + area > kBoxPixelsPerLaunch) {
            batches.push_back({label, 0, 1});
            pixels = 0;
        }
        Batch& batch = batches.back();
        batch.slices = std::max(batch.slices, static_cast<int>(ceil_div(area, kBoxPixelsPerGroup)));
        ++batch.count;
        ++label;
        pixels += area;
    }
    return batches;
}

// The stages between superpixels and planes, and the memory that they share.
class PlaneFinder {
public:
    PlaneFinder(Queue& queue, const Superpixels& superpixels, std::vector<Batch> batches,
                const DepthSource& source, const PlaneSettings& settings)
        : queue_(queue), superpixels_(superpixels), batches_(std::move(batches)), source_(source),
          settings_(settings), pixel_steps_(queue, "depth/planes/pixels.cl"),
          graph_steps_(queue, "depth/planes/merge.cl"),
          graph_(superpixel_graph(queue, superpixels)), count_(superpixels.count()) {}

    /// Merges superpixels into regions. Waits, and returns the noise.
    float merge(const Image<Float3>& normals) {
        const bool is_sliced = std::any_of(batches_.begin(), batches_.end(),
                                           [](const Batch& batch) { return batch.slices > 1; });
        const auto sums = is_sliced ? zeros<std::int64_t>(queue_, count_ * kPlaneSums)
                                    : queue_.buffer<std::int64_t>(count_ * kPlaneSums);
        on_members("sum_superpixels", normals, sums);
        const auto pairs = queue_.buffer<std::uint32_t>(graph_.neighbors.size());
        const auto own = queue_.buffer<PlanePatch>(count_);
        const auto merged = queue_.buffer<PlanePatch>(count_);
        MergeSummary summary{};
        for (MergeTurn turn{1, kMergeStepsPerLaunch / std::max(count_, 1)};
             turn.is_first != 0 || summary.is_unfinished != 0; turn.is_first = 0) {
            graph_steps_.launch("merge_superpixels", groups(1), count_, graph_.offsets,
                                graph_.neighbors, settings_, turn, sums, pairs, own, merged, roots_,
                                picks_, plane_of_, nearby_, patches_, plane_sums_, smoothness_,
                                summary_);
            summary = read_value(queue_, summary_);
            settings_.noise = summary.noise;
        }
        regions_ = summary.regions;
        return summary.noise;
    }

    /// Turns the regions into planes. `result.depth` holds the filtered depth before. Waits.
    void finish(bool smooth, Planes& result) {
        Buffer<std::int32_t> ranks;
        release_unless_shared(result.planes);
        const auto planes = queue_.buffer<Plane>(regions_);
        if (regions_ > 0) {
            ranks = queue_.buffer<std::int32_t>(regions_);
            const auto pixel_counts = queue_.buffer<std::int32_t>(regions_);
            on_members("sum_planes", result.depth, settings_, nearby_, patches_, plane_sums_);
            merge_coplanar(pixel_counts);
            on_members("assign_planes", result.depth, settings_, nearby_, patches_, result.labels,
                       pixel_counts);
            graph_steps_.launch("rank_planes", groups(1), regions_, patches_, pixel_counts,
                                settings_.min_pixels, ranks, planes, summary_);
        }
        const Size size = result.depth.size();
        const int span = on_cpu(queue_) ? size.width : 2 * pixel_steps_.group_size();
        pixel_steps_.launch(
            "snap_depth", groups(size.height, ceil_div(size.width, std::max(span, 1))),
            superpixels_.labels, source_.pixels, source_.rays, source_.format, span, patches_,
            ranks, planes, smooth, result.labels, result.depth, result.normals);
        deliver(queue_, planes.first(read_value(queue_, summary_).regions), result.planes);
    }

private:
    /// Waits only if the regions are so many that one launch may not have rounds enough.
    void merge_coplanar(const Buffer<std::int32_t>& pixel_counts) {
        MergeTurn turn{1, std::max(kMergeStepsPerLaunch / regions_ / regions_, 1)};
        do {
            graph_steps_.launch("merge_coplanar", groups(1), count_, graph_.offsets,
                                graph_.neighbors, settings_, turn, regions_, roots_, picks_,
                                plane_of_, nearby_, patches_, plane_sums_, smoothness_,
                                pixel_counts, summary_);
            turn.is_first = 0;
        } while (turn.rounds < regions_ && read_value(queue_, summary_).is_unfinished != 0);
    }

    template <class... Arguments>
    void on_members(std::string_view kernel, const Arguments&... arguments) {
        for (const Batch& batch : batches_) {
            pixel_steps_.launch(kernel, groups(batch.count, batch.slices), superpixels_.regions,
                                batch.first, superpixels_.labels, source_.pixels, source_.rays,
                                source_.format, arguments...);
        }
    }

    Queue& queue_;
    const Superpixels& superpixels_;
    std::vector<Batch> batches_;
    const DepthSource& source_;
    PlaneSettings settings_;
    Program pixel_steps_;
    Program graph_steps_;
    SuperpixelGraph graph_;
    int count_;
    int regions_ = 0;
    Buffer<std::int32_t> roots_ = queue_.buffer<std::int32_t>(count_);
    Buffer<std::uint32_t> picks_ = queue_.buffer<std::uint32_t>(count_);
    Buffer<std::int32_t> plane_of_ = queue_.buffer<std::int32_t>(count_);
    Buffer<std::int32_t> nearby_ = queue_.buffer<std::int32_t>(count_ * kNearbyPlanes);
    Buffer<std::int32_t> smoothness_ = queue_.buffer<std::int32_t>(count_);
    Buffer<PlanePatch> patches_ = queue_.buffer<PlanePatch>(count_);
    Buffer<std::int64_t> plane_sums_ = queue_.buffer<std::int64_t>(count_ * kQuadricSums);
    Buffer<MergeSummary> summary_ = queue_.buffer<MergeSummary>(1);
};

// `result.normals` holds those of depth_to_normals already.
Planes find_planes(Queue& queue, const Superpixels& superpixels, std::vector<Batch> batches,
                   const PictureView& picture, const DepthView& depth, const Intrinsics& camera,
                   const PlaneOptions& options, Planes result) {
    const DepthSource source(queue, depth, camera);
    PlaneFinder finder(queue, superpixels, std::move(batches), source,
                       settings_for(options, depth.size()));
    result.depth_noise = finder.merge(result.normals);

    DepthFilterOptions filter;
    filter.depth_noise = result.depth_noise;
    result.depth = filter_depth(queue, picture, depth, camera, filter, std::move(result.depth));
    reuse_or_allocate(queue, result.labels, depth.size());
    finder.finish(options.smooth, result);
    return result;
}

} // namespace

OptionTable option_table(PlaneOptions& options) {
    return {
        OptionInfo("depth_noise", &options.depth_noise, "Deviation of depth at 1 m; else measured")
            .in("metres")
            .range(1e-4, 1)
            .or_zero(),
        OptionInfo("merge_tolerance", &options.merge_tolerance,
                   "Deviations within which regions merge")
            .range(0.1, 100),
        OptionInfo("snap_tolerance", &options.snap_tolerance,
                   "Deviations within which depth is snapped")
            .range(0.1, 100),
        OptionInfo("max_bend", &options.max_bend, "By how much a plane may bend")
            .in("degrees")
            .range(0.1, 90),
        OptionInfo("min_share", &options.min_share, "Least share of the picture for a plane")
            .range(5e-4, 1),
        OptionInfo("smooth", &options.smooth, "Filter the depth that lies on no plane"),
    };
}

Planes planes_from_superpixels(Queue& queue, const Superpixels& superpixels,
                               const PictureView& picture, const DepthView& depth,
                               const Intrinsics& camera, const PlaneOptions& options,
                               Planes reuse) {
    check(picture, depth, options);
    require_same_size(kName, "superpixels", superpixels.labels.size(), "depth", depth.size());
    require_between(kName, "the number of superpixels", superpixels.count(), 0, kMaxSuperpixels);
    reuse.normals = depth_to_normals(queue, depth, camera, {}, std::move(reuse.normals));
    return find_planes(queue, superpixels, plan_batches(queue, superpixels), picture, depth, camera,
                       options, std::move(reuse));
}

Planes planes(Queue& queue, const PictureView& picture, const DepthView& depth,
              const Intrinsics& camera, const PlaneOptions& options, Planes reuse) {
    check(picture, depth, options);
    SuperpixelOptions division;
    division.size = superpixel_size(depth.size());
    reuse_or_allocate(queue, reuse.normals, depth.size());
    auto points = queue.image<Float3>(depth.size());
    write_cloud(queue, depth, camera, {}, points, reuse.normals);
    const Superpixels parts = superpixels(queue, picture, points, reuse.normals, division);
    points = {};
    require_between(kName, "the number of superpixels", parts.count(), 0, kMaxSuperpixels);
    std::vector<Batch> batches = depth.size().area() > kUnplannedPixels
                                     ? plan_batches(queue, parts)
                                     : std::vector<Batch>{{0, parts.count(), 1}};
    return find_planes(queue, parts, std::move(batches), picture, depth, camera, options,
                       std::move(reuse));
}

Planes planes(Queue& queue, const DepthView& depth, const Intrinsics& camera,
              const PlaneOptions& options, Planes reuse) {
    // With no colour to tell them apart, superpixels follow the depth and the normals.
    const auto blank = queue.image<std::uint8_t>(depth.size());
    queue.fill(blank, 0);
    return planes(queue, blank, depth, camera, options, std::move(reuse));
}

} // namespace ocellus
