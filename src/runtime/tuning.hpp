#pragma once

#include "runtime/tuning_table.hpp"

#include <ocellus/queue.hpp>

namespace ocellus::detail {

enum class Shape {
    Gpu, ///< Many work-items, local memory, few launches.
    Cpu, ///< One work-item per tile or row, explicit vectors, no barriers.
};

/// The work-items that exchange values without local memory.
struct SubGroups {
    /// Refused: the driver has them, but they failed confirm_sub_groups.
    enum class BackEnd { None, Refused, Nvidia, Amd, Intel };
    BackEnd back_end = BackEnd::None;
    int size = 0; ///< 0 if there are none.
    /// A lesser size with more registers for each member, for a program that runs out of them.
    int size_if_spilling = 0;
};

/// Everything that the library does differently from one device to another. None of it changes
/// a result.
struct DeviceTuning {
    Shape shape = Shape::Gpu;
    /// Transfers go through pinned memory, not through a mapping.
    bool stage_transfers = true;
    /// Mappings of one buffer may overlap, as those of regions side by side do in their bytes.
    bool maps_may_overlap = false;
    SubGroups sub_groups;
    /// The most neighbours that a GPU's work-item keeps in its registers.
    int most_neighbors_in_registers = 64;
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
    int compute_units = 1; ///< See whole_compute_units.
    int max_group_size = 1;
    std::size_t local_memory_bytes = 0;
    std::size_t max_allocation_bytes = 0;
};

struct Capabilities;

/// Throws InvalidArgument if OCELLUS_TUNING or OCELLUS_SUB_GROUP_SIZE cannot be followed.
DeviceTuning tuning_for(const Device& device, const Capabilities& capabilities, Tuning request);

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
