#include "runtime/tuning.hpp"

#include "runtime/opencl.hpp"

#include <algorithm>
#include <cstdlib>

namespace ocellus::detail {
namespace {

Shape choose_shape(const Device& device, Tuning request) {
    if (request != Tuning::Automatic) {
        return request == Tuning::Gpu ? Shape::Gpu : Shape::Cpu;
    }
    const char* variable = std::getenv("OCELLUS_TUNING");
    const std::string forced = variable != nullptr ? variable : "";
    if (forced.empty()) {
        return device.type == DeviceType::Cpu ? Shape::Cpu : Shape::Gpu;
    }
    if (forced != "gpu" && forced != "cpu") {
        throw InvalidArgument("OCELLUS_TUNING is \"" + forced + "\"; it must be gpu or cpu");
    }
    return forced == "gpu" ? Shape::Gpu : Shape::Cpu;
}

/// The warp instructions in use need Volta's PTX, compute capability 7.
bool has_warp_instructions(const cl::Device& device) {
    constexpr cl_device_info kComputeCapabilityMajor = 0x4000; // cl_nv_device_attribute_query
    constexpr cl_uint kVolta = 7;
    cl_uint major = 0;
    return device.getInfo(kComputeCapabilityMajor, &major) == CL_SUCCESS && major >= kVolta;
}

} // namespace

DeviceTuning tuning_for(const Device& device, Tuning request) {
    const cl::Device handle(device.handle, true);
    DeviceTuning tuning;
    tuning.shape = choose_shape(device, request);
    const bool is_integrated_gpu = device.type == DeviceType::Gpu && device.shares_host_memory;
    tuning.stage_transfers = tuning.shape == Shape::Gpu && !is_integrated_gpu;
    tuning.rounds_division =
        (handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    tuning.compute_units = std::max(device.compute_units, 1);
    tuning.max_group_size =
        static_cast<int>(std::min(handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                  handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)));
    tuning.local_memory_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    tuning.max_allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();

    if (device.platform == "NVIDIA CUDA") {
        tuning.warp_instructions = has_warp_instructions(handle);
        tuning.understates_group_limit = true;
    } else if (device.platform == "Portable Computing Language") {
        tuning.driver_caches_programs = true;
    } else if (device.platform == "Oclgrind") {
        tuning.checked = true;
    }
    return tuning;
}

} // namespace ocellus::detail
