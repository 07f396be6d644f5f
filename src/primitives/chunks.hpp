#pragma once

#include "runtime/operation.hpp"

#include <algorithm>

namespace ocellus::detail {

/// A list cut into equal chunks, one for each work-group or task. They are so few that each can
/// add up the results of all those before it, so that a scan needs no third launch.
struct Chunks {
    std::uint32_t count;
    std::uint32_t length; ///< Of all but the last.
    Range range;
};

inline Chunks cut_into_chunks(const Queue& queue, std::size_t size) {
    require_between("primitive", "the length of a list", static_cast<double>(size), 0, INT32_MAX);
    const bool on_gpu = shape(queue) == Shape::Gpu;
    // Up to here one chunk is done sooner than a second launch is started.
    const std::size_t single = on_gpu ? 8192 : 32768;
    const std::size_t unit = 2048;
    const std::size_t most = 8 * static_cast<std::size_t>(tuning(queue).compute_units);
    const std::size_t length = size <= single ? single : round_up(ceil_div(size, most), unit);
    const std::size_t count = std::max<std::size_t>(ceil_div(size, length), 1);
    return {static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(length),
            on_gpu ? groups(count) : tasks(count)};
}

/// The program "primitives/`name`_gpu.cl" or "primitives/`name`_cpu.cl".
inline Program shaped_primitive(Queue& queue, const std::string& name,
                                const Defines& defines = {}) {
    return {queue, "primitives/" + name + (shape(queue) == Shape::Gpu ? "_gpu.cl" : "_cpu.cl"),
            defines};
}

} // namespace ocellus::detail
