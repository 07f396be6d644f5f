#include "depth/freespace/boundary.hpp"

#include "runtime/operation.hpp"

namespace ocellus::detail::freespace {
namespace {

/// At worst one work-group redoes every chunk in turn. This many keep it clear of a watchdog.
constexpr int kChunksPerJoin = 128;

Program boundary_program(Queue& queue, int states) {
    constexpr int kSmall = tuning_table::kSmallBoundaryGroup;
    const bool is_small = states <= kSmall && !on_cpu(queue);
    return {queue,
            "depth/freespace/boundary/boundary_*.cl",
            {},
            is_small ? std::optional(kSmall) : std::nullopt};
}

} // namespace

int state_stride(int states) {
    return round_up(states, kStateBlock);
}

void cheapest_path(Queue& queue, const Buffer<std::uint16_t>& costs, int states,
                   const Buffer<std::int32_t>& path) {
    const auto columns = static_cast<int>(path.size());
    const int stride = state_stride(states);
    const auto moves = queue.buffer<std::uint8_t>(costs.size());
    const auto cheapest = queue.buffer<std::uint16_t>(path.size());
    const Program program = boundary_program(queue, states);
    if (on_cpu(queue)) {
        program.launch("find_path", tasks(1), costs, columns, states, stride, moves, cheapest,
                       path);
        return;
    }
    const int chunks = ceil_div(columns, kChunkColumns);
    const auto entries = queue.buffer<std::uint16_t>(Size{stride, chunks}.area());
    const auto exits = queue.buffer<std::uint16_t>(Size{stride, chunks}.area());
    program.launch("sweep_chunks", groups(chunks), costs, columns, states, stride, moves, cheapest,
                   entries, exits);
    const auto join = [&](int first, bool mend, bool trace) {
        program.launch("join_chunks", groups(1), costs, columns, states, stride, moves, cheapest,
                       entries, exits, first, std::min(first + kChunksPerJoin, chunks), mend, trace,
                       path);
    };
    const int last = (chunks - 1) / kChunksPerJoin * kChunksPerJoin;
    for (int first = 0; first <= last; first += kChunksPerJoin) {
        join(first, true, first == last);
    }
    for (int first = last - kChunksPerJoin; first >= 0; first -= kChunksPerJoin) {
        join(first, false, true);
    }
}

Buffer<std::int32_t> find_stops(Queue& queue, const ImageView<ObstacleEvidence>& evidence,
                                const GridSettings& grid, BoundaryMethod method) {
    const int columns = evidence.width();
    const int states = grid.cells + 1;
    const int stride = state_stride(states);
    const auto costs = queue.buffer<std::uint16_t>(static_cast<std::size_t>(columns) * stride);
    auto stops = queue.buffer<std::int32_t>(columns);
    const Program program = boundary_program(queue, states);
    if (on_cpu(queue)) {
        program.launch("weigh_states", tasks(ceil_div(columns, kCostLanes)), evidence, columns,
                       grid, stride, costs, stops);
    } else {
        program.launch("weigh_states", groups(columns), evidence, grid, stride, costs, stops);
    }
    if (method == BoundaryMethod::Viterbi) {
        cheapest_path(queue, costs, states, stops);
    }
    return stops;
}

} // namespace ocellus::detail::freespace
