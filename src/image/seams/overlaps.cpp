#include "image/seams/overlaps.hpp"

#include "image/distance/transform.hpp"
#include "primitives/pictures.hpp"

#include <cmath>
#include <numeric>

namespace ocellus::detail {
namespace {

/// One work-item visits all the layers at its pixels several times, and must beat a watchdog.
constexpr int kMaxLayersPerCell = 2048;

/// Calls `visit` once with the number of each cell that the box meets.
template <class Visit> void for_each_cell(Size canvas, const LayerBox& box, const Visit& visit) {
    const int columns = ceil_div(canvas.width, kCellSize);
    const Rect cells = cells_of(rect_of(box), canvas, kCellSize);
    for (int row = cells.y; row < cells.y + cells.height; ++row) {
        for (int column = cells.x; column < cells.x + cells.width; ++column) {
            visit(row * columns + column % columns);
        }
    }
}

CellLists list_cells(std::string_view operation, const LayerSet& layers) {
    const Size canvas = layers.surface.size();
    const auto cells = static_cast<int>(grid_over(canvas, kCellSize).area());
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

} // namespace

Overlaps::Overlaps(Queue& queue, std::string_view operation, const LayerSet& layers)
    : queue_(queue), operation_(operation), layers_(layers), surface_(layers.surface),
      cells_(list_cells(operation, layers)), program_(queue, "image/seams/seams_*.cl"),
      members_(queue.upload(cells_.members)), boxes_(queue.upload(layers.boxes)),
      areas_(zeros<std::uint32_t>(queue, boxes_.size())),
      covered_(queue.buffer<std::uint32_t>(surface_.plane_words())),
      shared_(queue.buffer<std::uint32_t>(surface_.plane_words())) {
    constexpr std::size_t kWordsPerGroup = 4096;
    const std::size_t mean_words = layers.coverage.size() / std::max<std::size_t>(boxes_.size(), 1);
    program_.launch("count_pixels", groups(mean_words / kWordsPerGroup + 1, boxes_.size()), boxes_,
                    layers.coverage, areas_);
    program_.launch("find_overlaps", plane_items(queue, surface_.space), surface_.space, boxes_,
                    members_, layers.coverage, covered_, shared_);
}

Buffer<float> Overlaps::depths_within_coverage(DistanceMethod method) const {
    auto depths = queue_.buffer<float>(layers_.pixels);
    // Flooding errs differently in a part. A GPU passes over a canvas sooner than it is asked.
    const auto parts = method == DistanceMethod::Exact && on_cpu(queue_)
                           ? parts_with_nearest_sites()
                           : std::vector<std::optional<Rect>>(boxes_.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const LayerBox& box = layers_.boxes[i];
        if (!rect_of(box).size().empty()) {
            const Field field = field_in(parts[i]);
            program_.launch("find_layer_sites", plane_items(queue_, field.surface.space),
                            surface_.space, field.place, field.surface.space, box, layers_.coverage,
                            covered_, shared_, field.sites, field.wanted);
            measure(method, field, box, depths);
        }
    }
    return depths;
}

Buffer<float> Overlaps::depths_around_owned(const ImageView<std::uint16_t>& owners,
                                            float reach) const {
    const Program program(queue_, "image/seams/owned.cl");
    auto depths = queue_.buffer<float>(layers_.pixels);
    for (int layer = 0; layer < static_cast<int>(layers_.boxes.size()); ++layer) {
        const LayerBox& box = layers_.boxes[layer];
        if (!rect_of(box).size().empty()) {
            const Field field = field_in(part_around(box, kStripWidth));
            const Space& own = field.surface.space;
            program.launch("find_owned_sites", items(own.strip_pitch, own.strips), surface_.space,
                           field.place, own, owners, layer, box, layers_.coverage, shared_,
                           field.sites, field.wanted);
            measure(DistanceMethod::Exact, field, box, depths);
            program.launch("fade_from_owned", items(box.width, box.height), surface_.space, box,
                           layers_.coverage, shared_, reach, depths);
        }
    }
    return depths;
}

void Overlaps::share_out(const Buffer<float>& depths, const Transition& transition, int total,
                         const Buffer<std::uint16_t>& weights,
                         const ImageView<std::uint16_t>& owners) const {
    for (const Rect part : launch_parts(surface_.size(), cells_.longest)) {
        const int bands = ceil_div(part.height, kRowsPerItem);
        program_.launch("share_pixels", on_cpu(queue_) ? tasks(bands) : items(part.width, bands),
                        surface_.space, part, boxes_, members_, layers_.coverage, areas_, shared_,
                        depths, transition.greatest_depth, transition.width, transition.power,
                        total, weights, owners);
    }
}

/// The box with a margin, if distances within that are those of the canvas, bit for bit, and if
/// it saves much. Otherwise each of many layers would cost a pass over the whole canvas.
std::optional<Rect> Overlaps::part_around(const LayerBox& box, int margin) const {
    const Space& space = surface_.space;
    const bool counts_pixels = surface_.cost != COST_SPHERE && space.unit == 1 &&
                               space.weight_x == 1 && space.weight_y == 1;
    const int right = round_up(box.x + box.width + margin, kStripWidth);
    const bool wraps = surface_.closed() && (box.x < margin || right > space.width);
    Rect part{std::max(box.x - margin, 0) / kStripWidth * kStripWidth, std::max(box.y - margin, 0)};
    part.width = std::min(right, space.width) - part.x;
    part.height = std::min(box.y + box.height + margin, space.height) - part.y;
    const bool serves = counts_pixels && !wraps && 2 * part.size().area() < surface_.size().area();
    return serves ? std::optional(part) : std::nullopt;
}

/// If a layer has a site in its box or next to it, as nearly all do, then none of its pixels is
/// farther from a site than that box's diagonal. Waits to learn which do, if any could gain.
std::vector<std::optional<Rect>> Overlaps::parts_with_nearest_sites() const {
    std::vector<std::optional<Rect>> parts;
    parts.reserve(layers_.boxes.size());
    for (const LayerBox& box : layers_.boxes) {
        parts.push_back(part_around(box, static_cast<int>(std::hypot(box.width, box.height)) + 2));
    }
    if (std::any_of(parts.begin(), parts.end(), [](const auto& part) { return part; })) {
        const auto flags = queue_.buffer<std::uint8_t>(parts.size());
        program_.launch("find_near_sites", tasks(parts.size()), surface_.space, boxes_,
                        layers_.coverage, covered_, shared_, flags);
        const std::vector<std::uint8_t> may_look_near = queue_.download(flags);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            parts[i] = may_look_near[i] != 0 ? parts[i] : std::nullopt;
        }
    }
    return parts;
}

Overlaps::Field Overlaps::field_in(const std::optional<Rect>& part) const {
    const Surface surface = part ? Surface(queue_, operation_, part->size(), {}) : surface_;
    return {part.value_or(Rect{0, 0, surface.space.width, surface.space.height}), surface,
            queue_.buffer<std::uint32_t>(surface.plane_words()),
            queue_.buffer<std::uint32_t>(surface.plane_words())};
}

void Overlaps::measure(DistanceMethod method, const Field& field, const LayerBox& box,
                       const Buffer<float>& depths) const {
    const Window window{box.x - field.place.x, box.y - field.place.y, box.width, box.height, 0};
    transform(queue_, field.surface, method, sites_of_plane(queue_, field.surface, field.sites),
              {window, part_of(depths, box), {}, {}, field.wanted});
}

} // namespace ocellus::detail
