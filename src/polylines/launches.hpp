// What the stages of the family share in launching their kernels.
#pragma once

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

/// The program "polylines/`name`_gpu.cl" or "polylines/`name`_cpu.cl".
inline Program shaped_program(Queue& queue, const std::string& name, const Defines& defines = {}) {
    return {queue, "polylines/" + name + (shape(queue) == Shape::Gpu ? "_gpu.cl" : "_cpu.cl"),
            defines};
}

} // namespace ocellus::detail
