// The two programs that edges, chains, polylines and segments share, to save compilations.
#pragma once

#include "image/chains/constants.h"
#include "runtime/operation.hpp"

namespace ocellus::detail {

/// The kernels that link edge points and order them into chains.
inline Program chains_program(Queue& queue) {
    return {queue, "image/chains/chains_*.cl"};
}

/// The range of one of its kernels that takes kItemPoints with each work-item.
inline Range point_items(const Queue& queue, std::size_t points) {
    return items(ceil_div(points, on_cpu(queue) ? kCpuItemPoints : 1));
}

/// Whether teams within a sub-group share each side of a polyline; see
/// cl/image/polylines/point_lanes.h. Such teams take different branches, which only NVIDIA's
/// collectives allow.
inline bool uses_teams(const Queue& queue) {
    return tuning(queue).sub_groups.back_end == SubGroups::BackEnd::Nvidia && !on_cpu(queue);
}

/// The kernels that make polylines of chains, and segments of polylines.
inline Program polylines_program(Queue& queue) {
    return {queue, "image/polylines/polylines_*.cl", {{"LANES", uses_teams(queue) ? 1 : 8}}};
}

} // namespace ocellus::detail
