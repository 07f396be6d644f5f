// What each state of a column costs. A column has one state for each cell at which its free space
// may stop, and a last one for not stopping. Passing obstacle pixels costs their weight. Stopping
// is free at the median of a cluster of them, and costs up to kMaxStopCost anywhere else.
//
// The including file says how many columns a work-item takes at once. It defines Costs as `int` or
// a vector of it, Tallies as the unsigned type of that width, and as_costs to reinterpret those.
#pragma once

#include "depth/freespace/codes.h"

enum { kMaxStopCost = 255, kMaxCellWeight = 8191 };

// A tally packs a cell's weight with its pixel count, so one running sum serves both. The count may
// wrap, since only its differences over a window are used.
enum { kSupportShift = 24 };

INLINE Tallies weight_of(Tallies tally) {
    return tally & ((1u << kSupportShift) - 1);
}

// A hanging pixel weighs by the area that it covers, up to the weight of a standing one.
INLINE uint hanging_weight(struct GridSettings grid, int cell) {
    const float range = cell + 0.5f;
    return (uint)min(range * range * grid.hanging_growth + 1, (float)grid.standing_weight);
}

INLINE Tallies cell_tally(Tallies evidence, struct GridSettings grid, int cell) {
    const Tallies standing = evidence >> kStandingShift & (uint)kCountMask;
    const Tallies hanging = evidence >> kHangingShift & (uint)kCountMask;
    const Tallies weight = standing * (uint)grid.standing_weight +
                           hanging * hanging_weight(grid, cell) + (uint)(kWeightScale / 2);
    return min(standing + hanging, (Tallies)kMinSupport) << kSupportShift |
           min(weight / (uint)kWeightScale, (Tallies)kMaxCellWeight);
}

// The cost of stopping at a cell, from the running sums at the start of its window, the next cell
// and the end of the window. It is zero from the median of a cluster on.
INLINE Costs stop_cost(Tallies start, Tallies next, Tallies end) {
    const Costs lacking = kMinSupport - as_costs((end - start) >> kSupportShift);
    const Costs early = as_costs(weight_of(end - next) - weight_of(next - start));
    return clamp(max(lacking * (kMaxStopCost / kMinSupport), early), (Costs)0, (Costs)kMaxStopCost);
}

// The cost of reaching a cell, from the running sums at the start of its window, the cell itself
// and the end of the window. It grows past the median.
INLINE Costs pass_cost(Tallies start, Tallies here, Tallies end) {
    const Costs late = as_costs(weight_of(here - start) - weight_of(end - here));
    return as_costs(weight_of(start)) + max(late, (Costs)0);
}
