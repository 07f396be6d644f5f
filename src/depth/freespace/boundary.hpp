// The search for the cell at which each column's free space stops.
#pragma once

#include "depth/freespace/settings.hpp"

namespace ocellus::detail::freespace {

/// How far apart the columns of a table of costs lie.
int state_stride(int states);

/// Writes one state for each column of `path` so that the sum of their `costs`, each at most
/// kMaxCost, and of the moves between neighbours is least.
void cheapest_path(Queue& queue, const Buffer<std::uint16_t>& costs, int states,
                   const Buffer<std::int32_t>& path);

/// For each column of `evidence` the first blocked cell, or the count of cells if there is none.
Buffer<std::int32_t> find_stops(Queue& queue, const ImageView<ObstacleEvidence>& evidence,
                                const GridSettings& grid, BoundaryMethod method);

} // namespace ocellus::detail::freespace
