#include "image/chains/chains.hpp"

#include "image/chains/constants.h"
#include "image/chains/launches.hpp"
#include "primitives/scan.hpp"

#include <array>

namespace ocellus::detail {
namespace {

/// The first round of jumping finishes nearly all chains of a photograph. Later ones therefore hop
/// as far as they may even if no chain is finished, which saves launches.
constexpr std::uint32_t kFirstHops = 16;
constexpr std::uint32_t kMostHops = 1024;
constexpr std::uint32_t kHopsPerLaunch = 1 << 23;

struct Totals {
    std::int32_t points;
    std::int32_t chains;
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

struct Stretches {
    Buffer<Stretch> to_milestones;
    Buffer<Stretch> from_milestones;
};

/// Jumps until a stretch could hold every milestone, so no round has to be read back.
Stretches jump_to_ends(Queue& queue, const Program& program, const LinkedPoints& linked) {
    const auto count = static_cast<std::uint32_t>(linked.points.size());
    const std::uint32_t milestones = ceil_div(count, kPointsPerMilestone);
    Stretches found{queue.buffer<Stretch>(2 * std::size_t{count}),
                    queue.buffer<Stretch>(2 * std::size_t{milestones})};
    auto spare = queue.buffer<Stretch>(found.from_milestones.size());
    program.launch("walk_to_milestones", items(found.to_milestones.size()), linked.links,
                   linked.strong, count, found.to_milestones, found.from_milestones);
    const std::uint32_t later_hops = std::clamp(kHopsPerLaunch / milestones, kFirstHops, kMostHops);
    for (std::uint64_t reach = 1; reach < milestones;) {
        const std::uint32_t hops = reach == 1 ? kFirstHops : later_hops;
        program.launch("jump", items(spare.size()), found.from_milestones, 2 * milestones, hops,
                       spare);
        std::swap(found.from_milestones, spare);
        reach *= hops;
    }
    return found;
}

Ordering jump(Queue& queue, const Program& program, const LinkedPoints& linked, int min_length) {
    const Stretches stretches = jump_to_ends(queue, program, linked);
    const auto count = static_cast<std::uint32_t>(linked.points.size());
    const auto starts = queue.buffer<std::uint32_t>(2 * std::size_t{count} + 1);
    program.launch("measure_chains", items(count), stretches.to_milestones,
                   stretches.from_milestones, linked.links, linked.junctions, min_length, count,
                   starts);
    exclusive_scan(queue, starts.first(starts.size() - 1), starts);
    Ordering ordering = allocate_ordering(queue, count);
    program.launch("place_points", items(count), stretches.to_milestones, stretches.from_milestones,
                   linked.links, linked.junctions, min_length, count, starts, ordering.order,
                   ordering.chains, ordering.totals);
    return ordering;
}

} // namespace

Edges order_chains(Queue& queue, const LinkedPoints& linked, int min_length, Edges reuse) {
    if (linked.points.empty()) {
        return {linked.size, {}, {}};
    }
    const Program program = chains_program(queue);
    const Ordering ordering = (on_cpu(queue) ? walk : jump)(queue, program, linked, min_length);
    const Totals totals = read_value(queue, ordering.totals);

    reuse.size = linked.size;
    reuse_or_allocate(queue, reuse.points, totals.points);
    reuse_or_allocate(queue, reuse.chains, totals.chains);
    program.launch("gather_chains", point_items(queue, totals.points), linked.points,
                   ordering.order, totals.points, ordering.chains, totals.chains, reuse.points,
                   reuse.chains);
    return reuse;
}

} // namespace ocellus::detail
