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
    /// The driver reports a work-group limit below what kernels run with.
    bool understates_group_limit = false;
    /// The device is Oclgrind. Every allocation is new and of the exact size, so that it sees stray
    /// accesses, and kernels see CHECKED_DEVICE. Its record of unwritten memory breaks in optimised
    /// code, when the host writes part of a buffer, and when a freed buffer's number comes back.
    /// So programs are not optimised, kernels do all partial writes, and no buffer is freed.
    bool checked = false;
    /// The driver has its own disk cache, and asking it for a binary compiles every kernel a second
    /// time. Our cache then only notes that the program was built.
    bool driver_caches_programs = false;
    /// Two queues must not run kernels at the same time; see LaunchOrder.
    bool serial_launches = false;
    /// Division and square root round correctly.
    bool rounds_division = false;
    /// What the compiler is told on this device alone; each option follows a space.
    std::string build_options;
    int compute_units = 1;
    int max_group_size = 1;
    std::size_t local_memory_bytes = 0;
    std::size_t max_allocation_bytes = 0;
};

/// The table's entry for `device`. Throws InvalidArgument if OCELLUS_TUNING is not understood.
DeviceTuning tuning_for(const Device& device, Tuning request);

/// Why the device's results cannot be trusted, as a sentence; empty for all but Mesa's llvmpipe.
std::string known_fault(const Device& device);

const DeviceTuning& tuning(const Queue& queue);

inline Shape shape(const Queue& queue) {
    return tuning(queue).shape;
}

} // namespace ocellus::detail
