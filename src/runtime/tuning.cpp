#include "runtime/tuning.hpp"

#include "runtime/opencl.hpp"

#include <algorithm>
#include <cstdlib>

namespace ocellus::detail {
namespace {

bool is_llvmpipe(const Device& device) {
    return device.name.rfind("llvmpipe", 0) == 0;
}

Shape choose_shape(const Device& device, Tuning request) {
    if (request != Tuning::Automatic) {
        return request == Tuning::Gpu ? Shape::Gpu : Shape::Cpu;
    }
    const char* variable = std::getenv("OCELLUS_TUNING");
    const std::string forced = variable != nullptr ? variable : "";
    if (forced.empty()) {
        // The CPU shape's long work-items pass llvmpipe's limit on loops in all but tiny pictures.
        return device.type == DeviceType::Cpu && !is_llvmpipe(device) ? Shape::Cpu : Shape::Gpu;
    }
    if (forced != "gpu" && forced != "cpu") {
        throw InvalidArgument("OCELLUS_TUNING is \"" + forced + "\"; it must be gpu or cpu");
    }
    return forced == "gpu" ? Shape::Gpu : Shape::Cpu;
}

cl_uint nvidia_compute_capability(const cl::Device& device) {
    constexpr cl_device_info kComputeCapabilityMajor = 0x4000; // cl_nv_device_attribute_query
    cl_uint major = 0;
    device.getInfo(kComputeCapabilityMajor, &major);
    return major;
}

/// The warp instructions in use need Volta's PTX, compute capability 7.
int nvidia_sub_group_size(const cl::Device& device) {
    constexpr int kWarpSize = 32;
    constexpr cl_uint kVolta = 7;
    return nvidia_compute_capability(device) >= kVolta ? kWarpSize : 0;
}

} // namespace

DeviceTuning tuning_for(const Device& device, Tuning request) {
    const cl::Device handle(device.handle, true);
    DeviceTuning tuning;
    tuning.shape = choose_shape(device, request);
    const bool is_integrated_gpu = device.type == DeviceType::Gpu && device.shares_host_memory;
    tuning.stage_transfers = tuning.shape == Shape::Gpu && !is_integrated_gpu;
    if ((handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
        tuning.rounds_division = true;
        tuning.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    tuning.compute_units = std::max(device.compute_units, 1);
    tuning.max_group_size =
        static_cast<int>(std::min(handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                  handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)));
    tuning.local_memory_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    tuning.max_allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();

    if (device.platform == "NVIDIA CUDA") {
        tuning.sub_group_size = nvidia_sub_group_size(handle);
        tuning.build_options +=
            " -DCOMPUTE_CAPABILITY=" + std::to_string(nvidia_compute_capability(handle));
        tuning.understates_group_limit = true;
    } else if (device.platform == "Portable Computing Language") {
        const long major_version = std::strtol(device.driver.c_str(), nullptr, 10);
        tuning.driver_caches_programs = true;
        tuning.serial_launches = major_version < 7;
        if (major_version == 6) {
            tuning.build_options += " -DPADDED_BARRIERS";
        }
    } else if (is_llvmpipe(device)) {
        tuning.understates_group_limit = true;
        tuning.rounds_division = true; // it uses the processor's instructions, and does not say so
        tuning.build_options += " -DSOFTWARE_FMA";
    } else if (device.platform == "Oclgrind") {
        tuning.checked = true;
        tuning.build_options += " -DCHECKED_DEVICE -cl-opt-disable";
    }
    return tuning;
}

std::string known_fault(const Device& device) {
    return is_llvmpipe(device) ? "llvmpipe cuts long loops short without an error, so results of "
                                 "large or unusual inputs can be wrong; on a CPU, use POCL"
                               : "";
}

} // namespace ocellus::detail
