#pragma once

#include "runtime/tuning_table.hpp"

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
    /// How many work-items can exchange values without local memory; 0 if none can.
    int sub_group_size = 0;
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

    /// A group that is smaller than a sub-group has none.
    int sub_group_size_in(int group_size) const {
        return group_size >= sub_group_size ? sub_group_size : 0;
    }
};

/// The table's entry for `device`. Throws InvalidArgument if OCELLUS_TUNING is not understood.
DeviceTuning tuning_for(const Device& device, Tuning request);

/// The text of Device::known_fault.
std::string known_fault(const Device& device);

const DeviceTuning& tuning(const Queue& queue);

inline Shape shape(const Queue& queue) {
    return tuning(queue).shape;
}

inline bool on_cpu(const Queue& queue) {
    return shape(queue) == Shape::Cpu;
}

/// The value of a row of tuning_table for the queue's shape.
inline int tuned(const Queue& queue, PerShape row) {
    return on_cpu(queue) ? row.cpu : row.gpu;
}

/// The same for a row that counts for each compute unit.
inline std::size_t tuned_for_all_units(const Queue& queue, PerShape row) {
    return static_cast<std::size_t>(tuned(queue, row)) *
           static_cast<std::size_t>(tuning(queue).compute_units);
}

} // namespace ocellus::detail
