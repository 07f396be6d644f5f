#include "polylines/chains.hpp"

#include "primitives/scan.hpp"
#include "runtime/operation.hpp"

#include <array>

namespace ocellus::detail {
namespace {

/// Both ways from every point must be numbered in 31 bits.
constexpr std::size_t kMaxPoints = (std::size_t{1} << 30) - 1;

struct Totals {
    std::uint32_t points;
    std::uint32_t chains;
};

/// The kept points chain after chain, and the chains, in lists that could hold every point.
struct Ordering {
    Buffer<std::int32_t> order;
    Buffer<Path> chains;
    Buffer<Totals> totals;
};

Ordering allocate_ordering(Queue& queue, std::size_t count) {
    return {queue.buffer<std::int32_t>(count), queue.buffer<Path>(count), queue.buffer<Totals>(1)};
}

Ordering walk(Queue& queue, const Program& program, const LinkedPoints& linked, int min_length) {
    const std::size_t count = linked.points.size();
    Ordering ordering = allocate_ordering(queue, count);
    program.launch("walk_chains", tasks(1), linked.links, linked.strong, linked.junctions,
                   static_cast<int>(count), min_length, zeros<std::uint8_t>(queue, count),
                   ordering.order, ordering.chains, ordering.totals);
    return ordering;
}

using Stretch = std::array<std::uint32_t, 4>;

/// Lengthens the stretches until they could hold every point, so no round has to be read back.
Buffer<Stretch> jump_to_ends(Queue& queue, const Program& program, const LinkedPoints& linked) {
    // While most points are under way, few hops a launch do the least work. Once only long chains
    // are left, many hops save launches.
    constexpr int kFirstHops = 8;
    constexpr int kEarlyHops = 4;
    constexpr int kLateHops = 16;
    constexpr std::size_t kLongChain = 128;

    const auto headings = static_cast<std::uint32_t>(2 * linked.points.size());
    auto stretches = queue.buffer<Stretch>(headings);
    auto spare = queue.buffer<Stretch>(headings);
    program.launch("start_stretches", items(headings), linked.links, linked.strong, headings,
                   kFirstHops, stretches);
    for (std::size_t reach = kFirstHops; reach < linked.points.size();) {
        const int hops = reach < kLongChain ? kEarlyHops : kLateHops;
        program.launch("extend_stretches", items(headings), stretches, headings, hops, spare);
        std::swap(stretches, spare);
        reach *= static_cast<std::size_t>(hops);
    }
    return stretches;
}

Ordering jump(Queue& queue, const Program& program, const LinkedPoints& linked, int min_length) {
    const auto stretches = jump_to_ends(queue, program, linked);
    const auto count = static_cast<std::uint32_t>(linked.points.size());
    const auto starts = queue.buffer<std::uint32_t>(2 * std::size_t{count} + 1);
    program.launch("measure_chains", items(count), stretches, linked.links, linked.junctions,
                   min_length, count, starts);
    exclusive_scan(queue, starts.first(starts.size() - 1), starts);
    Ordering ordering = allocate_ordering(queue, count);
    program.launch("place_points", items(count), stretches, linked.links, linked.junctions,
                   min_length, count, starts, ordering.order, ordering.chains, ordering.totals);
    return ordering;
}

} // namespace

Edges order_chains(Queue& queue, const LinkedPoints& linked, int min_length, Edges reuse) {
    if (linked.points.empty()) {
        return {linked.size, {}, {}};
    }
    require(linked.points.size() <= kMaxPoints, "edges", "there are 2^30 edge pixels or more");
    const bool on_gpu = shape(queue) == Shape::Gpu;
    const Program program(queue, on_gpu ? "polylines/chains_gpu.cl" : "polylines/chains_cpu.cl");
    const Ordering ordering = on_gpu ? jump(queue, program, linked, min_length)
                                     : walk(queue, program, linked, min_length);
    const Totals totals = read_value(queue, ordering.totals);

    reuse.size = linked.size;
    reuse_or_allocate(queue, reuse.points, totals.points);
    reuse_or_allocate(queue, reuse.chains, totals.chains);
    program.launch("gather_chains", items(totals.points), linked.points, ordering.order,
                   totals.points, ordering.chains, totals.chains, reuse.points, reuse.chains);
    return reuse;
}

} // namespace ocellus::detail
