#include "image/superpixels/stages.hpp"

namespace ocellus::detail::clustering {
namespace {

/// A round takes new means, then sweeps. More gain little boundary recall, and lose compactness.
constexpr int kRounds = 5;
constexpr int kSweepsPerRound = 3;

/// The size of the kernels' record, with its padding.
struct Center {
    Features features;
    Float4 position;
};

} // namespace

void refine(Queue& queue, const PackedPixels& features, const Weights& weights,
            const ImageView<std::int32_t>& labels, const Buffer<Bounds>& bounds) {
    const Size size = labels.size();
    const auto centers = queue.buffer<Center>(bounds.size());
    const Program program(queue, "image/superpixels/refine.cl",
                          {{"HAS_DEPTH", features.has_depth()}});
    for (int round = 0; round < kRounds; ++round) {
        program.launch("average_regions", groups(bounds.size()), features.colors, features.geometry,
                       labels, bounds, weights, centers);
        for (int half_sweep = 0; half_sweep < 2 * kSweepsPerRound; ++half_sweep) {
            const int first_row = half_sweep % 2;
            program.launch("move_borders", groups(ceil_div(size.height - first_row, 2)),
                           features.colors, features.geometry, size, first_row, centers, weights,
                           labels);
        }
        clear_bounds(queue, bounds);
        program.launch("bound_labels", groups(size.height), labels, size, bounds);
    }
}

} // namespace ocellus::detail::clustering
