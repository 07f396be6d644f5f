#include "image/distance/transform.hpp"
#include "image/seams/feather.hpp"
#include "image/seams/layer_set.hpp"
#include "runtime/option_table.hpp"

#include <cmath>
#include <numeric>

namespace ocellus {
namespace detail {
namespace {

/// One work-item visits all the layers at its pixels several times, and must beat a watchdog.
constexpr int kMaxLayersPerCell = 2048;

/// For each cell of the canvas, the layers whose boxes meet it.
struct CellLists {
    /// As cell_at in cl/image/seams/coverage.h reads it.
    std::vector<int> members;
    int longest = 0;
};

/// Calls `visit` once with the number of each cell that the box meets.
template <class Visit> void for_each_cell(Size canvas, const LayerBox& box, const Visit& visit) {
    if (Size{box.width, box.height}.empty()) {
        return;
    }
    const int columns = ceil_div(canvas.width, kCellSize);
    const int first = box.x / kCellSize;
    const int right = box.x + box.width;
    const int end = right <= canvas.width ? ceil_div(right, kCellSize)
                                          : columns + ceil_div(right - canvas.width, kCellSize);
    for (int row = box.y / kCellSize; row < ceil_div(box.y + box.height, kCellSize); ++row) {
        for (int column = first; column < std::min(end, first + columns); ++column) {
            visit(row * columns + column % columns);
        }
    }
}

CellLists list_cells(std::string_view operation, const LayerSet& layers) {
    const Size canvas = layers.surface.size();
    const int cells = ceil_div(canvas.width, kCellSize) * ceil_div(canvas.height, kCellSize);
    std::vector<int> next(cells + 1);
    for (const LayerBox& box : layers.boxes) {
        for_each_cell(canvas, box, [&](int cell) { ++next[cell + 1]; });
    }
    CellLists lists;
    lists.longest = *std::max_element(next.begin(), next.end());
    if (lists.longest > kMaxLayersPerCell) {
        refuse(operation, std::to_string(lists.longest) + " layers meet one square of " +
                              to_text(Size{kCellSize, kCellSize}) + " pixels; the limit is " +
                              std::to_string(kMaxLayersPerCell));
    }
    next[0] = cells + 1;
    std::partial_sum(next.begin(), next.end(), next.begin());
    lists.members = next;
    lists.members.resize(next.back());
    for (int layer = 0; layer < static_cast<int>(layers.boxes.size()); ++layer) {
        for_each_cell(canvas, layers.boxes[layer],
                      [&](int cell) { lists.members[next[cell]++] = layer; });
    }
    return lists;
}

Range plane_items(const Queue& queue, const Space& space) {
    return items(space.strip_pitch / (on_cpu(queue) ? kTileRows : 1), space.strips);
}

/// Each layer's depth, at the pixels that it shares with another.
Buffer<float> find_depths(Queue& queue, const Program& program, const LayerSet& layers,
                          DistanceMethod method, const Buffer<std::uint32_t>& covered,
                          const Buffer<std::uint32_t>& shared) {
    const Surface& surface = layers.surface;
    auto depths = queue.buffer<float>(layers.pixels);
    const auto sites = queue.buffer<std::uint32_t>(surface.plane_words());
    const auto wanted = queue.buffer<std::uint32_t>(surface.plane_words());
    for (const LayerBox& box : layers.boxes) {
        const auto depth = part_of(depths, box);
        if (depth.empty()) {
            continue;
        }
        program.launch("find_layer_sites", plane_items(queue, surface.space), surface.space, box,
                       layers.coverage, covered, shared, sites, wanted);
        transform(queue, surface, method, sites_of_plane(queue, surface, sites),
                  {{box.x, box.y, box.width, box.height, 0}, depth, {}, {}, wanted});
    }
    return depths;
}

/// Boxes that tile the canvas, each small enough for one launch.
std::vector<Rect> launch_parts(Size canvas, int most_layers) {
    constexpr double kStepsPerLaunch = 0x1p28;
    // A step looks up one layer at one pixel. Rounding the weights takes a logarithm of passes.
    const double layers = std::max(most_layers, 1);
    const double steps_per_pixel = layers * (1 + 3 * std::log2(layers));
    const auto blocks =
        static_cast<int>(kStepsPerLaunch / (steps_per_pixel * kStripWidth * kRowsPerItem));
    const int strips = std::clamp(blocks, 1, ceil_div(canvas.width, kStripWidth));
    const int width = strips * kStripWidth;
    // NVIDIA allows 65535 groups along y.
    const int height = std::clamp(blocks / strips, 1, 1 << 15) * kRowsPerItem;
    std::vector<Rect> parts;
    for (int y = 0; y < canvas.height; y += height) {
        for (int x = 0; x < canvas.width; x += width) {
            parts.push_back(
                {x, y, std::min(width, canvas.width - x), std::min(height, canvas.height - y)});
        }
    }
    return parts;
}

/// Writes each pixel's owner, and all the layers' weights into one buffer.
void share_out(Queue& queue, std::string_view operation, const LayerSet& layers,
               const SeamOptions& options, const Transition& transition,
               const Buffer<std::uint16_t>& weights, const ImageView<std::uint16_t>& owners) {
    const Surface& surface = layers.surface;
    const Space& space = surface.space;
    const CellLists cells = list_cells(operation, layers);
    const Program program(queue, "image/seams/seams_*.cl");
    const auto members = queue.upload(cells.members);
    const auto boxes = queue.upload(layers.boxes);

    constexpr std::size_t kWordsPerGroup = 4096;
    const auto areas = zeros<std::uint32_t>(queue, boxes.size());
    const std::size_t mean_words = layers.coverage.size() / std::max<std::size_t>(boxes.size(), 1);
    program.launch("count_pixels", groups(mean_words / kWordsPerGroup + 1, boxes.size()), boxes,
                   layers.coverage, areas);

    const auto covered = queue.buffer<std::uint32_t>(surface.plane_words());
    const auto shared = queue.buffer<std::uint32_t>(surface.plane_words());
    program.launch("find_overlaps", plane_items(queue, space), space, boxes, members,
                   layers.coverage, covered, shared);
    const auto depths = find_depths(queue, program, layers, options.method, covered, shared);
    for (const Rect part : launch_parts(surface.size(), cells.longest)) {
        const int bands = ceil_div(part.height, kRowsPerItem);
        program.launch("share_pixels", on_cpu(queue) ? tasks(bands) : items(part.width, bands),
                       space, part, boxes, members, layers.coverage, areas, shared, depths,
                       transition.greatest_depth, transition.width, transition.power,
                       options.weight_total, weights, owners);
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
                 const SeamOptions& options, Seams reuse) {
    const Surface& surface = layers.surface;
    const Transition transition(surface, options.feather);

    reuse_or_allocate(queue, reuse.owners, surface.size());
    reuse.weights.resize(layers.boxes.size());
    const Buffer<std::uint16_t> earlier = buffer_behind(reuse.weights, layers);
    const auto weights = earlier.empty() ? queue.buffer<std::uint16_t>(layers.pixels) : earlier;
    if (!surface.size().empty()) {
        share_out(queue, operation, layers, options, transition, weights, reuse.owners);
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
    return detail::find_seams(queue, kName, set, options, std::move(reuse));
}

} // namespace ocellus
