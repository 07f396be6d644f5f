#include "runtime/capabilities.hpp"
#include "runtime/opencl.hpp"
#include "runtime/tuning.hpp"

#include <ocellus/error.hpp>

#include <mutex>

namespace ocellus {
namespace detail {
namespace {

/// Drivers pad their names with spaces and NULs.
std::string trimmed(const std::string& text) {
    const std::string padding(" \t\n\0", 4);
    const std::size_t first = text.find_first_not_of(padding);
    if (first == std::string::npos) {
        return "";
    }
    return text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

/// ROCm names only the architecture, which many boards share.
std::string name_of(const cl::Device& device) {
    const std::string name = trimmed(device.getInfo<CL_DEVICE_NAME>());
    const std::string board = trimmed(amd_board_name(device()));
    return board.empty() ? name : board + " (" + name + ")";
}

DeviceType type_of(const cl::Device& device) {
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    // A simulator claims every type, and must not pass for the best GPU.
    if ((type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) != 0) {
        return DeviceType::Other;
    }
    if ((type & CL_DEVICE_TYPE_GPU) != 0) {
        return DeviceType::Gpu;
    }
    return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::Cpu : DeviceType::Other;
}

bool is_usable(const cl::Device& device) {
    const std::string language = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();
    const bool too_old =
        language.rfind("OpenCL C 1.0", 0) == 0 || language.rfind("OpenCL C 1.1", 0) == 0;
    return device.getInfo<CL_DEVICE_AVAILABLE>() != CL_FALSE &&
           device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE && !too_old;
}

Device query(const cl::Device& device, int index) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    Device info;
    info.index = index;
    info.name = name_of(device);
    info.vendor = trimmed(device.getInfo<CL_DEVICE_VENDOR>());
    info.platform = trimmed(platform.getInfo<CL_PLATFORM_NAME>());
    info.driver = trimmed(device.getInfo<CL_DRIVER_VERSION>());
    info.type = type_of(device);
    info.compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    info.clock_mhz = static_cast<int>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
    info.memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    cl_bool unified = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
    info.shares_host_memory = unified != CL_FALSE || info.type == DeviceType::Cpu;
    info.handle = device();
    info.known_fault = known_fault(info);
    return info;
}

} // namespace

Device describe(cl_device_id handle) {
    for (const Device& device : devices()) {
        if (device.handle == handle) {
            return device;
        }
    }
    return query(cl::Device(handle, true), -1);
}

} // namespace detail

std::vector<Device> devices() {
    // Drivers start up inside these calls, and some cannot do so on two threads at once.
    static std::mutex starting;
    const std::lock_guard lock(starting);

    // The loader reports "no platform" as an error, and so does a platform without a device.
    std::vector<detail::cl::Platform> platforms;
    detail::cl::Platform::get(&platforms);
    std::vector<Device> found;
    for (const auto& platform : platforms) {
        std::vector<detail::cl::Device> members;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &members);
        for (const auto& device : members) {
            if (detail::is_usable(device)) {
                found.push_back(detail::query(device, static_cast<int>(found.size())));
            }
        }
    }
    return found;
}

const char* version() {
    return OCELLUS_VERSION;
}

} // namespace ocellus
