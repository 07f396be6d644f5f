#pragma once

#include <ocellus/device.hpp>

namespace ocellus::detail {

/// What a driver reports beyond Device. A vendor's own values are 0 or empty on other devices.
struct Capabilities {
    bool rounds_division = false;
    bool has_fma = false;
    int max_group_size = 1;
    std::size_t local_memory_bytes = 0;
    std::size_t max_allocation_bytes = 0;
    int nvidia_compute_capability = 0; ///< The major number.
    int amd_wavefront_width = 0;
    std::vector<int> intel_sub_group_sizes; ///< Those that a kernel may require.
};

Capabilities capabilities_of(const Device& device);

/// "AMD Radeon RX 6800" where the device's name is "gfx1030"; empty on other drivers.
std::string amd_board_name(cl_device_id device);

/// The compute units that each run whole work-groups, as NVIDIA and AMD count them.
int whole_compute_units(const Device& device);

} // namespace ocellus::detail
