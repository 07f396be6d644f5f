// cl/image/superpixels/refine/refine.h describes the method.

#include "image/superpixels/stages.hpp"

namespace ocellus::detail::clustering {
namespace {

/// The size of the kernels' record, with its padding.
struct Center {
    Features features;
    Float4 position;
};

struct Refinement {
    const PackedPixels& features;
    const Weights& weights;
    const ImageView<std::int32_t>& labels;
    const Buffer<Bounds>& bounds;
    Buffer<Center> centers;
    int pictures;
    Size size;          ///< Of one picture.
    std::uint32_t most; ///< Of its labels.

    /// A round reads the margins of its tiles, so it cannot write in place.
    void run_on_gpu(Queue& queue, const Program& program) const {
        const auto spare = queue.image<std::int32_t>(labels.size());
        ImageView<std::int32_t> from = labels;
        ImageView<std::int32_t> to = spare;
        const Range tiles = groups(ceil_div(size.height, kGpuRefinedSide),
                                   ceil_div(size.width, kGpuRefinedSide), pictures);
        for (int round = 0; round < kRefiningRounds; ++round, std::swap(from, to)) {
            program.launch("average_regions", groups(most, 1, pictures), features.colors,
                           features.geometry, from, size.height, bounds, weights, centers);
            program.launch("move_borders", tiles, features.colors, features.geometry, from, size,
                           most, centers, weights, to, bounds);
        }
        static_assert(kRefiningRounds % 2 == 1 && kHalfSweepsPerRound % 2 == 0);
        queue.copy(spare, labels);
    }

    void round_on_cpu(Queue& queue, const Program& program) const {
        constexpr std::uint32_t kLabelsPerTask = 64;
        constexpr int kBandRows = 32;
        static_assert(kBandRows % 2 == 0 && kBandRows >= 2 * kHalfSweepsPerRound);
        program.launch("average_regions", tasks(ceil_div(most, kLabelsPerTask), 1, pictures),
                       features.colors, features.geometry, labels, size, most, kLabelsPerTask,
                       bounds, weights, centers);
        const int bands = ceil_div(size.height, kBandRows);
        for (const bool at_joins : {false, true}) {
            program.launch("move_borders", tasks(at_joins ? bands + 1 : bands, 1, pictures),
                           features.colors, features.geometry, size, kBandRows,
                           int{kHalfSweepsPerRound}, at_joins, most, centers, weights, labels);
        }
        clear_bounds(queue, bounds);
        program.launch("bound_labels", tasks(bands, 1, pictures), labels, size, kBandRows, most,
                       bounds);
    }
};

} // namespace

void refine(Queue& queue, const PackedPixels& features, const Weights& weights,
            const ImageView<std::int32_t>& labels, const Regions& regions) {
    const auto pictures = static_cast<int>(regions.count.size());
    const Refinement refinement{features,
                                weights,
                                labels,
                                regions.bounds,
                                queue.buffer<Center>(regions.bounds.size()),
                                pictures,
                                size_in_stack(labels.size(), pictures),
                                regions.most()};
    const Program program(queue, "image/superpixels/refine/refine_*.cl",
                          batch_defines(queue, pictures, {{"HAS_DEPTH", features.has_depth()}}));
    if (!on_cpu(queue)) {
        refinement.run_on_gpu(queue, program);
        return;
    }
    for (int round = 0; round < kRefiningRounds; ++round) {
        refinement.round_on_cpu(queue, program);
    }
}

} // namespace ocellus::detail::clustering
