#include "runtime/tuning.hpp"

#include "runtime/sub_groups.hpp"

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

} // namespace

DeviceTuning tuning_for(const Device& device, const Capabilities& capabilities, Tuning request) {
    DeviceTuning tuning;
    tuning.shape = choose_shape(device, request);
    const bool is_gpu = device.type == DeviceType::Gpu;
    tuning.stage_transfers = tuning.shape == Shape::Gpu && !(is_gpu && device.shares_host_memory);
    tuning.maps_may_overlap = tuning.shape == Shape::Cpu && !is_gpu;
    if (capabilities.rounds_division) {
        tuning.rounds_division = true;
        tuning.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    if ((is_gpu && !capabilities.has_fma) || is_llvmpipe(device)) {
        tuning.build_options += " -DSOFTWARE_FMA";
    }
    tuning.compute_units = whole_compute_units(device);
    tuning.max_group_size = capabilities.max_group_size;
    tuning.local_memory_bytes = capabilities.local_memory_bytes;
    tuning.max_allocation_bytes = capabilities.max_allocation_bytes;
    tuning.sub_groups = choose_sub_groups(device, capabilities, forced_sub_group_size());

    if (device.platform == "NVIDIA CUDA") {
        tuning.build_options +=
            " -DCOMPUTE_CAPABILITY=" + std::to_string(capabilities.nvidia_compute_capability);
        tuning.understates_group_limit = true;
    } else if (device.platform == "Portable Computing Language") {
        const long major_version = std::strtol(device.driver.c_str(), nullptr, 10);
        tuning.driver_caches_programs = true;
        tuning.serial_launches = major_version < 7;
        if (major_version == 3) {
            tuning.build_options += " -DCOPIES_KERNELS";
        } else if (major_version == 6) {
            tuning.build_options += " -DPADDED_BARRIERS";
        } else if (major_version >= 7) {
            tuning.build_options += " -DFRAGILE_UNROLLING -DSTALE_GLOBAL_ID";
        }
    } else if (is_llvmpipe(device)) {
        tuning.understates_group_limit = true;
        tuning.rounds_division = true; // it uses the processor's instructions, and does not say so
    } else if (device.platform == "Oclgrind") {
        tuning.checked = true;
        tuning.build_options += " -DCHECKED_DEVICE -cl-opt-disable";
    } else if (capabilities.amd_wavefront_width != 0) {
        tuning.most_neighbors_in_registers = 32; // more would spill; see .ci/steps/amd
    } else if (is_gpu && !capabilities.intel_sub_group_sizes.empty()) {
        tuning.most_neighbors_in_registers = 16; // more would spill; see .ci/steps/intel
    } else if (!capabilities.intel_sub_group_sizes.empty()) { // Intel's CPU runtime
        tuning.build_options += tuning.shape == Shape::Gpu ? " -DLOSES_LANES" : " -DWIDENS_TASKS";
    }
    return tuning;
}

std::string known_fault(const Device& device) {
    return is_llvmpipe(device) ? "llvmpipe cuts long loops short without an error, so results of "
                                 "large or unusual inputs can be wrong; on a CPU, use POCL"
                               : "";
}

} // namespace ocellus::detail
