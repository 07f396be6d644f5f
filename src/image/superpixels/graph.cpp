#include "primitives/scan.hpp"
#include "runtime/operation.hpp"

#include <ocellus/superpixels.hpp>

namespace ocellus {
namespace {

/// A planar graph has fewer than three edges a node, so the hash table stays half empty.
constexpr std::size_t kSlotsPerLabel = 6;
constexpr std::size_t kMaxLabels = INT32_MAX / kSlotsPerLabel;

// The records of cl/image/superpixels/graph.cl.
struct Border {
    std::int32_t lower, higher, length;
};
struct Entry {
    std::int32_t owner, neighbor, length, padding;
};

} // namespace

SuperpixelGraph superpixel_graph(Queue& queue, const Superpixels& superpixels,
                                 SuperpixelGraph reuse) {
    using namespace detail;
    constexpr std::string_view kName = "superpixel_graph";
    const auto count = static_cast<std::uint32_t>(superpixels.count());
    require_between(kName, "the number of superpixels", count, 0, kMaxLabels);
    const auto slots = static_cast<std::uint32_t>(kSlotsPerLabel * count);
    const Size size = superpixels.labels.size();
    const auto table = zeros<Border>(queue, slots);
    const auto degrees = zeros<std::uint32_t>(queue, count);
    const Program program(queue, "image/superpixels/graph.cl");

    const int span = on_cpu(queue) ? 1 << 16 : program.group_size();
    program.launch("find_borders", groups(size.height, ceil_div(size.width, span)),
                   superpixels.labels, size, span, count, table, slots, degrees);
    reuse_or_allocate(queue, reuse.offsets, count + std::size_t{1});
    const std::uint32_t listed = read_value(queue, exclusive_scan(queue, degrees, reuse.offsets));
    require(listed <= slots, kName, "the labels are not connected regions");

    const auto entries = queue.buffer<Entry>(listed);
    reuse_or_allocate(queue, reuse.neighbors, listed);
    reuse_or_allocate(queue, reuse.border_lengths, listed);
    program.launch("list_borders", items(slots), table, slots, reuse.offsets, degrees, entries);
    program.launch("sort_borders", items(listed), entries, reuse.offsets, count, reuse.neighbors,
                   reuse.border_lengths);
    return reuse;
}

} // namespace ocellus
