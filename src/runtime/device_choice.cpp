#include "runtime/device_choice.hpp"

#include "runtime/capabilities.hpp"
#include "runtime/tuning.hpp"

#include <ocellus/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace ocellus {
namespace detail {
namespace {

constexpr const char* kWhatToInstall =
    "no OpenCL device was found. Install your GPU's OpenCL driver (NVIDIA's display driver, "
    "rocm-opencl-icd or mesa-opencl-icd for AMD, intel-opencl-icd for Intel), or, to run on the "
    "CPU, POCL: `apt install pocl-opencl-icd`. In a container, /etc/OpenCL/vendors (or "
    "OCL_ICD_VENDORS) must hold the driver's .icd file, and POCL needs a folder that it can "
    "write to: set POCL_CACHE_DIR if the home folder is not one.";

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lowered;
}

bool is_index(std::string_view spec) {
    // Longer numbers are model names, such as 4090 or 770.
    constexpr std::size_t kMostDigits = 2;
    return !spec.empty() && spec.size() <= kMostDigits &&
           spec.find_first_not_of("0123456789") == std::string_view::npos;
}

bool matches(const Device& device, const std::string& spec) {
    if (is_index(spec)) {
        return device.index == std::stoi(spec);
    }
    if (spec == "gpu" || spec == "cpu") {
        return spec == to_string(device.type);
    }
    // POCL's platform spells its name out, but people know it by the short one.
    const bool is_pocl = device.platform == "Portable Computing Language";
    const std::string names =
        device.name + '\n' + device.vendor + '\n' + device.platform + (is_pocl ? "\npocl" : "");
    return lower_case(names).find(spec) != std::string::npos;
}

auto merit(const Device& device) {
    const bool is_gpu = device.type == DeviceType::Gpu;
    // CPU runtimes share one processor and report its clock differently, so the first one wins.
    const std::int64_t speed =
        is_gpu ? std::int64_t{whole_compute_units(device)} * device.clock_mhz : 0;
    return std::tuple(known_fault(device).empty(), is_gpu, is_gpu && !device.shares_host_memory,
                      device.type == DeviceType::Cpu, speed);
}

std::string listing(const std::vector<Device>& candidates) {
    std::string text;
    for (const Device& device : candidates) {
        text += "\n  " + std::to_string(device.index) + ": " + device.name + " (" +
                to_string(device.type) + ", " + device.platform + ")";
    }
    return text;
}

} // namespace

Device choose_device(const std::vector<Device>& candidates, std::string_view spec) {
    if (candidates.empty()) {
        throw NoDevice(kWhatToInstall);
    }
    const std::string wanted = lower_case(spec);
    const Device* best = nullptr;
    for (const Device& device : candidates) {
        if (matches(device, wanted) && (best == nullptr || merit(device) > merit(*best))) {
            best = &device;
        }
    }
    if (best == nullptr) {
        throw NoDevice("no OpenCL device matches \"" + std::string(spec) +
                       "\". The devices are:" + listing(candidates));
    }
    return *best;
}

} // namespace detail

Device select_device(std::string_view spec) {
    const char* from_environment = std::getenv("OCELLUS_DEVICE");
    if (spec.empty() && from_environment != nullptr) {
        spec = from_environment;
    }
    return detail::choose_device(devices(), spec);
}

const char* to_string(DeviceType type) {
    if (type == DeviceType::Gpu) {
        return "gpu";
    }
    return type == DeviceType::Cpu ? "cpu" : "other";
}

} // namespace ocellus
