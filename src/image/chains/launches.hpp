// What the stages of the family share in launching their kernels.
#pragma once

#include "image/chains/constants.h"
#include "runtime/operation.hpp"

#include <algorithm>

namespace ocellus::detail {

/// Calls `launch(first, count)` for consecutive parts of `total` elements, so that no launch is
/// long enough to trip a display watchdog. A part has `most` elements, or one if that is 0.
template <class Launch> void in_parts(std::size_t total, std::size_t most, const Launch& launch) {
    const std::size_t step = std::max<std::size_t>(most, 1);
    for (std::size_t first = 0; first < total; first += step) {
        launch(static_cast<int>(first), std::min(step, total - first));
    }
}

/// The program "image/`name`/`name`_gpu.cl" or its twin for a CPU.
inline Program shaped_program(Queue& queue, const std::string& name, const Defines& defines = {},
                              int group_size = Program::kDefaultGroupSize) {
    return {queue,
            "image/" + name + "/" + name + (shape(queue) == Shape::Gpu ? "_gpu.cl" : "_cpu.cl"),
            defines, group_size};
}

/// The kernels that link edge points and order them into chains.
inline Program chains_program(Queue& queue) {
    constexpr int kCpuGroupSize = 4; // each work-item there is a long loop
    return shaped_program(queue, "chains", {},
                          shape(queue) == Shape::Gpu ? Program::kDefaultGroupSize : kCpuGroupSize);
}

/// The range of one of its kernels that takes ITEM_POINTS with each work-item.
inline Range point_items(const Queue& queue, std::size_t points) {
    return items(ceil_div(points, shape(queue) == Shape::Gpu ? 1 : kCpuItemPoints));
}

/// Whether eight work-items share each side of a polyline; see cl/image/polylines/point_lanes.h.
inline bool uses_teams(const Queue& queue) {
    return tuning(queue).warp_instructions && shape(queue) == Shape::Gpu;
}

/// The kernels that make polylines of chains, and segments of polylines.
inline Program polylines_program(Queue& queue) {
    return shaped_program(queue, "polylines", {{"LANES", uses_teams(queue) ? 1 : 8}});
}

} // namespace ocellus::detail
