#include <ocellus/planes.hpp>

#include "primitives/depth_source.hpp"
#include "runtime/operation.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

using namespace detail;

#include "superpixels/plane_records.h"

constexpr std::string_view kName = "planes";
constexpr int kMaxSuperpixels = (1 << REGION_BITS) - 1;
// 16 pixels at 640x480. Superpixels under 8 pixels wide hold too few points for a plane.
constexpr double kSuperpixelCount = 1200;
constexpr int kLeastSuperpixelSize = 8;
// Depth that a sensor has smoothed shows less noise between neighbours than it has error.
constexpr float kLeastMeasuredNoise = 0.001F;
constexpr float kRadiansPerDegree = 0.017453292F;
constexpr int kPixelGroupSize = 64;
constexpr int kGraphGroupSize = 1024;

void check(const PictureView& picture, const DepthView& depth, const PlaneOptions& options) {
    require_same_size(kName, "picture", picture.size(), "depth", depth.size());
    if (options.depth_noise != 0) {
        require_between(kName, "depth_noise", options.depth_noise, 1e-4F, 1);
    }
    require_between(kName, "merge_tolerance", options.merge_tolerance, 0.1F, 100);
    require_between(kName, "snap_tolerance", options.snap_tolerance, 0.1F, 100);
    require_between(kName, "max_bend", options.max_bend, 0.1F, 90);
    require_between(kName, "min_share", options.min_share, 5e-4F, 1);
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
            options.max_bend * kRadiansPerDegree,
            std::max(1, static_cast<int>(min_pixels))};
}

// The stages between superpixels and planes, and the memory that they share.
class PlaneFinder {
public:
    PlaneFinder(Queue& queue, const Superpixels& superpixels, const DepthSource& source,
                const PlaneSettings& settings)
        : queue_(queue), superpixels_(superpixels), source_(source), settings_(settings),
          pixel_steps_(queue, "superpixels/plane_pixels.cl", {}, group_size(kPixelGroupSize)),
          graph_steps_(queue, "superpixels/plane_merge.cl", {}, group_size(kGraphGroupSize)),
          graph_(superpixel_graph(queue, superpixels)), count_(superpixels.count()) {}

    /// Merges superpixels into regions. Waits, and returns the noise.
    float merge(const Image<Float3>& normals) {
        const auto sums = queue_.buffer<std::int64_t>(count_ * PLANE_SUMS);
        pixel_steps_.launch("sum_superpixels", groups(count_), superpixels_.regions,
                            superpixels_.labels, source_.pixels, source_.rays, source_.format,
                            normals, sums);
        graph_steps_.launch(
            "merge_superpixels", groups(1), count_, graph_.offsets, graph_.neighbors, settings_,
            sums, queue_.buffer<std::uint32_t>(graph_.neighbors.size()),
            queue_.buffer<Patch>(count_), queue_.buffer<Patch>(count_), roots_, picks_, plane_of_,
            nearby_, patches_, plane_sums_, smoothness_, summary_);
        const MergeSummary summary = read_value(queue_, summary_);
        regions_ = summary.regions;
        settings_.noise = summary.noise;
        return summary.noise;
    }

    /// Turns the regions into planes. `result.depth` holds the filtered depth before. Waits.
    void finish(bool smooth, Planes& result) {
        Buffer<std::int32_t> ranks;
        reuse_or_allocate(queue_, result.planes, regions_);
        if (regions_ > 0) {
            ranks = queue_.buffer<std::int32_t>(regions_);
            const auto pixel_counts = queue_.buffer<std::int32_t>(regions_);
            on_members("sum_planes", result.depth, plane_sums_);
            graph_steps_.launch("merge_coplanar", groups(1), count_, graph_.offsets,
                                graph_.neighbors, settings_, regions_, roots_, picks_, plane_of_,
                                nearby_, patches_, plane_sums_, smoothness_, pixel_counts);
            on_members("assign_planes", result.depth, result.labels, pixel_counts);
            graph_steps_.launch("rank_planes", groups(1), regions_, patches_, pixel_counts,
                                settings_.min_pixels, ranks, result.planes, summary_);
        }
        pixel_steps_.launch("snap_depth", items(result.depth.size()), superpixels_.labels,
                            source_.pixels, source_.rays, source_.format, patches_, ranks,
                            result.planes, smooth, result.labels, result.depth, result.normals);
        result.planes = result.planes.first(read_value(queue_, summary_).regions);
    }

private:
    int group_size(int on_gpu) const { return shape(queue_) == Shape::Cpu ? 1 : on_gpu; }

    template <class... Outputs>
    void on_members(std::string_view kernel, const Image<float>& filtered,
                    const Outputs&... outputs) {
        pixel_steps_.launch(kernel, groups(count_), superpixels_.regions, superpixels_.labels,
                            source_.pixels, source_.rays, source_.format, filtered, settings_,
                            nearby_, patches_, outputs...);
    }

    Queue& queue_;
    const Superpixels& superpixels_;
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
    Buffer<std::int32_t> nearby_ = queue_.buffer<std::int32_t>(count_ * NEARBY_PLANES);
    Buffer<std::int32_t> smoothness_ = queue_.buffer<std::int32_t>(count_);
    Buffer<Patch> patches_ = queue_.buffer<Patch>(count_);
    Buffer<std::int64_t> plane_sums_ = queue_.buffer<std::int64_t>(count_ * QUADRIC_SUMS);
    Buffer<MergeSummary> summary_ = queue_.buffer<MergeSummary>(1);
};

// `result.normals` holds those of depth_to_normals already.
Planes find_planes(Queue& queue, const Superpixels& superpixels, const PictureView& picture,
                   const DepthView& depth, const Intrinsics& camera, const PlaneOptions& options,
                   Planes result) {
    require_between(kName, "the number of superpixels", superpixels.count(), 0, kMaxSuperpixels);
    const DepthSource source(queue, depth, camera);
    PlaneFinder finder(queue, superpixels, source, settings_for(options, depth.size()));
    result.depth_noise = finder.merge(result.normals);

    DepthFilterOptions filter;
    filter.depth_noise = result.depth_noise;
    result.depth = filter_depth(queue, picture, depth, camera, filter, std::move(result.depth));
    reuse_or_allocate(queue, result.labels, depth.size());
    finder.finish(options.smooth, result);
    return result;
}

} // namespace

Planes planes_from_superpixels(Queue& queue, const Superpixels& superpixels,
                               const PictureView& picture, const DepthView& depth,
                               const Intrinsics& camera, const PlaneOptions& options,
                               Planes reuse) {
    check(picture, depth, options);
    require_same_size(kName, "superpixels", superpixels.labels.size(), "depth", depth.size());
    reuse.normals = depth_to_normals(queue, depth, camera, {}, std::move(reuse.normals));
    return find_planes(queue, superpixels, picture, depth, camera, options, std::move(reuse));
}

Planes planes(Queue& queue, const PictureView& picture, const DepthView& depth,
              const Intrinsics& camera, const PlaneOptions& options, Planes reuse) {
    check(picture, depth, options);
    SuperpixelOptions division;
    division.size = superpixel_size(depth.size());
    reuse.normals = depth_to_normals(queue, depth, camera, {}, std::move(reuse.normals));
    const Superpixels parts =
        superpixels(queue, picture, depth_to_points(queue, depth, camera), reuse.normals, division);
    return find_planes(queue, parts, picture, depth, camera, options, std::move(reuse));
}

} // namespace ocellus
