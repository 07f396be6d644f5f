#include "image/seams/seams.hpp"

#include "image/seams/content.hpp"
#include "image/seams/overlaps.hpp"
#include "runtime/option_table.hpp"

#include <cmath>

namespace ocellus {
namespace detail {
namespace {

void weigh_owned(Queue& queue, const LayerSet& layers, const ImageView<std::uint16_t>& owners,
                 int total, const Buffer<std::uint16_t>& weights) {
    const Program program(queue, "image/seams/owned.cl");
    for (int layer = 0; layer < static_cast<int>(layers.boxes.size()); ++layer) {
        const LayerBox& box = layers.boxes[layer];
        program.launch("weigh_owned", items(box.width, box.height), owners, owners.width(), layer,
                       box, total, weights);
    }
}

void share_canvas(Queue& queue, std::string_view operation, const LayerSet& layers,
                  const LayerColors& colors, const SeamOptions& options,
                  const Buffer<std::uint16_t>& weights, const ImageView<std::uint16_t>& owners) {
    const Overlaps overlaps(queue, operation, layers);
    const int total = options.weight_total;
    if (options.method != DistanceMethod::Content) {
        overlaps.share_out(overlaps.depths_within_coverage(options.method),
                           Transition(layers.surface, options.feather), total, weights, owners);
        return;
    }
    overlaps.share_out(overlaps.depths_within_coverage(DistanceMethod::Exact),
                       Transition(layers.surface, 0), total, weights, owners);
    move_seams(queue, layers, overlaps.boxes(), colors, options.geometry, owners);
    const float reach = content_reach(layers.surface, options);
    if (std::isnormal(reach)) {
        overlaps.share_out(overlaps.depths_around_owned(owners, reach), Transition::within(reach),
                           total, weights, owners);
    } else {
        weigh_owned(queue, layers, owners, total, weights);
    }
}

/// The one buffer in which `weights` lie as the kernels write them, as those of an earlier result
/// for the same layers do; else an empty one.
Buffer<std::uint16_t> buffer_behind(const std::vector<Image<std::uint16_t>>& weights,
                                    const LayerSet& layers) {
    const auto some = std::find_if(weights.begin(), weights.end(),
                                   [](const auto& image) { return !image.empty(); });
    if (some == weights.end()) {
        return {};
    }
    std::size_t end = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const LayerBox& box = layers.boxes[i];
        const std::size_t first = std::size_t{box.first_block} * kPixelsPerBlock;
        const Image<std::uint16_t>& image = weights[i];
        const bool lies_there = image.memory() == some->memory() &&
                                image.offset() == first * sizeof(std::uint16_t) &&
                                image.pitch() == image.bytes().row_bytes;
        if (image.size() != Size{box.width, box.height} || !(image.empty() || lies_there)) {
            return {};
        }
        end = image.empty() ? end : first + image.size().area();
    }
    return {some->memory(), end, some->owner()};
}

} // namespace

Seams find_seams(Queue& queue, std::string_view operation, const LayerSet& layers,
                 const LayerColors& colors, const SeamOptions& options, Seams reuse) {
    const Surface& surface = layers.surface;
    reuse_or_allocate(queue, reuse.owners, surface.size());
    reuse.weights.resize(layers.boxes.size());
    const Buffer<std::uint16_t> earlier = buffer_behind(reuse.weights, layers);
    const auto weights = earlier.empty() ? queue.buffer<std::uint16_t>(layers.pixels) : earlier;
    if (!surface.size().empty()) {
        share_canvas(queue, operation, layers, colors, options, weights, reuse.owners);
    }
    for (std::size_t i = 0; i < layers.boxes.size() && earlier.empty(); ++i) {
        deliver(queue, part_of(weights, layers.boxes[i]), reuse.weights[i]);
    }
    return reuse;
}

} // namespace detail

Seams find_seams(Queue& queue, const std::vector<PanoramaLayer>& layers, Size canvas,
                 const SeamOptions& options, Seams reuse) {
    constexpr const char* kName = "find_seams";
    detail::check_options(kName, options);
    const detail::LayerSet set(queue, kName, layers, canvas, options.geometry);
    return detail::find_seams(queue, kName, set, {layers, detail::unit_gains(layers.size())},
                              options, std::move(reuse));
}

} // namespace ocellus
