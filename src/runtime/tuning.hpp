#pragma once

#include <ocellus/queue.hpp>

namespace ocellus::detail {

enum class Shape {
    Gpu, ///< Many work-items, local memory, few launches.
    Cpu, ///< One work-item per tile or row, explicit vectors, no barriers.
};

/// Everything that the library does differently from one device to another. None of it changes
/// a result.
struct DeviceTuning {
    Shape shape = Shape::Gpu;
    /// Transfers go through pinned memory, not through a mapping.
    bool stage_transfers = true;
    /// Kernels may use NVIDIA's warp instructions.
    bool warp_instructions = false;
    /// The driver reports a work-group limit of 256 for kernels that run with more.
    bool understates_group_limit = false;
    /// The device is Oclgrind. Every allocation is new and of the exact size, so that it sees stray
    /// accesses, and kernels see CHECKED_DEVICE. Its record of unwritten memory breaks in optimised
    /// code, when the host writes part of a buffer, and when a freed buffer's number comes back.
    /// So programs are not optimised, kernels do all partial writes, and no buffer is freed.
    bool checked = false;
    /// The driver has its own disk cache, and asking it for a binary compiles every kernel a second
    /// time. Our cache then only notes that the program was built.
    bool driver_caches_programs = false;
    /// The compiler can be told to round division and square root correctly.
    bool rounds_division = false;
    int compute_units = 1;
    int max_group_size = 1;
    std::size_t local_memory_bytes = 0;
    std::size_t max_allocation_bytes = 0;
};

/// The table's entry for `device`. Throws InvalidArgument if OCELLUS_TUNING is not understood.
DeviceTuning tuning_for(const Device& device, Tuning request);

const DeviceTuning& tuning(const Queue& queue);

inline Shape shape(const Queue& queue) {
    return tuning(queue).shape;
}

} // namespace ocellus::detail
