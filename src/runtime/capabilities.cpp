#include "runtime/capabilities.hpp"

#include "runtime/opencl.hpp"

#include <algorithm>

namespace ocellus::detail {
namespace {

// Each is a query of the extension beside it. Older headers lack some of their names.
constexpr cl_device_info kComputeCapabilityMajor = 0x4000; // cl_nv_device_attribute_query
constexpr cl_device_info kBoardName = 0x4038;              // cl_amd_device_attribute_query
constexpr cl_device_info kWavefrontWidth = 0x4043;         // the same
constexpr cl_device_info kSubGroupSizes = 0x4108;          // cl_intel_required_subgroup_size

bool has_extension(const cl::Device& device, const std::string& name) {
    const std::string all = ' ' + device.getInfo<CL_DEVICE_EXTENSIONS>() + ' ';
    return all.find(' ' + name + ' ') != std::string::npos;
}

/// Zero or empty if the driver does not know the query.
template <class Value> Value ask(const cl::Device& device, cl_device_info query) {
    Value value{};
    device.getInfo(query, &value);
    return value;
}

} // namespace

Capabilities capabilities_of(const Device& device) {
    const cl::Device handle(device.handle, true);
    const cl_device_fp_config floats = handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
    Capabilities found;
    found.rounds_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    found.has_fma = (floats & CL_FP_FMA) != 0;
    found.max_group_size =
        static_cast<int>(std::min(handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                  handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)));
    found.local_memory_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    found.max_allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    if (device.platform == "NVIDIA CUDA") {
        found.nvidia_compute_capability =
            static_cast<int>(ask<cl_uint>(handle, kComputeCapabilityMajor));
    }
    if (has_extension(handle, "cl_amd_device_attribute_query")) {
        found.amd_wavefront_width = static_cast<int>(ask<cl_uint>(handle, kWavefrontWidth));
    }
    if (has_extension(handle, "cl_intel_subgroups") &&
        has_extension(handle, "cl_intel_required_subgroup_size")) {
        for (const std::size_t size : ask<std::vector<std::size_t>>(handle, kSubGroupSizes)) {
            found.intel_sub_group_sizes.push_back(static_cast<int>(size));
        }
    }
    return found;
}

std::string amd_board_name(cl_device_id device) {
    const cl::Device handle(device, true);
    return has_extension(handle, "cl_amd_device_attribute_query")
               ? ask<std::string>(handle, kBoardName)
               : "";
}

int whole_compute_units(const Device& device) {
    // Intel's driver counts execution units of eight lanes, of which a core has up to 16.
    constexpr int kExecutionUnitsPerCore = 16;
    const bool counts_execution_units =
        device.type == DeviceType::Gpu && device.platform.rfind("Intel", 0) == 0;
    return std::max(device.compute_units / (counts_execution_units ? kExecutionUnitsPerCore : 1),
                    1);
}

} // namespace ocellus::detail
