// cl/image/superpixels/refine/refine.h describes the method.

#include "image/superpixels/stages.hpp"

namespace ocellus::detail::clustering {
namespace {

/// A round takes new means, then sweeps. More gain little boundary recall, and lose compactness.
constexpr int kRounds = 5;
constexpr int kHalfSweepsPerRound = 6;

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

    void round_on_gpu(Queue& queue, const Program& program) const {
        program.launch("average_regions", groups(most, 1, pictures), features.colors,
                       features.geometry, labels, size.height, bounds, weights, centers);
        for (int half_sweep = 0; half_sweep < kHalfSweepsPerRound; ++half_sweep) {
            const int first_row = half_sweep % 2;
            program.launch("move_borders",
                           groups(ceil_div(size.height - first_row, 2), 1, pictures),
                           features.colors, features.geometry, size, first_row, most, centers,
                           weights, labels);
        }
        clear_bounds(queue, bounds);
        program.launch("bound_labels", groups(size.height, 1, pictures), labels, size, most,
                       bounds);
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
                           features.colors, features.geometry, size, kBandRows, kHalfSweepsPerRound,
                           at_joins, most, centers, weights, labels);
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
    for (int round = 0; round < kRounds; ++round) {
        if (on_cpu(queue)) {
            refinement.round_on_cpu(queue, program);
        } else {
            refinement.round_on_gpu(queue, program);
        }
    }
}

} // namespace ocellus::detail::clustering
