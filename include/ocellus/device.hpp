#pragma once

#include <ocellus/export.hpp>
#include <ocellus/handles.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus {

enum class DeviceType { Gpu, Cpu, Other };

struct Device {
    int index = -1; ///< The place in devices().
    std::string name;
    std::string vendor;
    std::string platform;
    std::string driver; ///< The driver's version.
    DeviceType type = DeviceType::Other;
    int compute_units = 0;
    int clock_mhz = 0;
    std::uint64_t memory_bytes = 0;
    bool shares_host_memory = false; ///< True of CPUs and integrated GPUs.
    cl_device_id handle = nullptr;
    /// Why its results cannot be trusted, as a sentence; empty for all but Mesa's llvmpipe.
    std::string known_fault = {};
};

/// Every OpenCL device that can build and run kernels; empty if there is none.
OCELLUS_API std::vector<Device> devices();

/// The device that `spec` names: an index into devices(), "gpu", "cpu", or part of a device,
/// vendor or platform name in any case. An empty `spec` means OCELLUS_DEVICE, and without that
/// any device. Of several matches the best wins: a discrete GPU, an integrated GPU, then a CPU.
/// Throws NoDevice, with the list of devices or with what to install.
OCELLUS_API Device select_device(std::string_view spec = {});

/// "gpu", "cpu" or "other".
OCELLUS_API const char* to_string(DeviceType type);

/// The library's version, such as "1.2.3".
OCELLUS_API const char* version();

} // namespace ocellus
