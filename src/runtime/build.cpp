// From an embedded source to a program that the device can run.

#include "runtime/context_state.hpp"
#include "runtime/pocl_cache.hpp"
#include "runtime/sources.hpp"

#include <algorithm>
#include <utility>

namespace ocellus::detail {
namespace {

std::string build_options(const DeviceTuning& tuning, const std::string& defines, int group_size,
                          int sub_group_size) {
    std::string options = "-cl-std=CL1.2 -cl-kernel-arg-info";
    options += " -DGROUP_SIZE=" + std::to_string(group_size);
    options += " -DSUB_GROUP_SIZE=" + std::to_string(sub_group_size);
    if (tuning.sub_groups.back_end == SubGroups::BackEnd::Amd) {
        options += " -DAMD_SUB_GROUPS";
    } else if (tuning.sub_groups.back_end == SubGroups::BackEnd::Intel) {
        options += " -DINTEL_SUB_GROUPS";
    }
    options += " -DROUNDS_DIVISION=" + std::to_string(tuning.rounds_division ? 1 : 0);
    return options + tuning.build_options + defines;
}

std::string cache_key(const ContextState& context, const std::string& options,
                      const std::string& source) {
    const cl::Platform platform(context.cl_device.getInfo<CL_DEVICE_PLATFORM>());
    const Device& device = context.device;
    return device.platform + '\n' + platform.getInfo<CL_PLATFORM_VERSION>() + '\n' + device.name +
           '\n' + device.driver + '\n' + options + '\n' + source;
}

/// A null program if the driver refuses the binary.
cl::Program load_binary(const ContextState& context, const DiskCache::Binary& binary,
                        const std::string& options) {
    if (binary.empty()) {
        return {};
    }
    cl_int status = CL_SUCCESS;
    cl::Program program(context.cl_context, {context.cl_device}, {binary}, nullptr, &status);
    if (status != CL_SUCCESS || program.build({context.cl_device}, options.c_str()) != CL_SUCCESS) {
        return {};
    }
    return program;
}

cl::Program compile(const ContextState& context, const std::string& name, const std::string& source,
                    const std::string& options) {
    cl_int status = CL_SUCCESS;
    cl::Program program(context.cl_context, source, false, &status);
    check(status, "creating " + name, context.device);
    status = program.build({context.cl_device}, options.c_str());
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw DeviceError("building " + name + " failed on " + context.device.name + " with " +
                              options + ":\n" +
                              program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.cl_device),
                          status);
    }
    check(status, "building " + name, context.device);
    return program;
}

DiskCache::Binary binary_of(const ContextState& context, const cl::Program& program) {
    // An adopted context may have other devices, each with a place in these lists.
    const auto members = program.getInfo<CL_PROGRAM_DEVICES>();
    const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    for (std::size_t i = 0; i < std::min(members.size(), binaries.size()); ++i) {
        if (members[i]() == context.cl_device()) {
            return binaries[i];
        }
    }
    return {};
}

void announce(const ContextState& context, const std::string& name, const std::string& options) {
    if (context.on_compile) {
        context.on_compile(name + ' ' + options);
    }
}

/// The driver finds its own binary. A note in our cache says that it has one, and a second note
/// beside the driver's files that these have not been deleted since, and where they lie.
cl::Program leave_to_driver(ContextState& context, const std::string& name,
                            const std::string& source, const std::string& options) {
    const std::string key = cache_key(context, options, source);
    const DiskCache::Binary mark{0};
    const DiskCache::Binary note = context.driver_notes.load(key);
    const bool is_cached = context.disk_cache.load(key) == mark && !note.empty();
    PoclCache& cache = context.driver_cache;
    const bool was_located = cache.remove_damaged_files(note);
    if (!is_cached) {
        cache.require_room();
        announce(context, name, options);
    }
    const auto start = std::filesystem::file_time_type::clock::now();
    cl::Program program;
    try {
        program = compile(context, name, source, options);
    } catch (const DeviceError& error) {
        throw DeviceError(error.what() + cache.likely_fault(), error.status());
    }
    if (!is_cached || !was_located) {
        context.disk_cache.store(key, mark);
        context.driver_notes.store(key, cache.note_of_programs_used_since(start));
    }
    return program;
}

cl::Program load_or_compile(ContextState& context, const std::string& name,
                            const std::string& source, const std::string& options) {
    if (context.tuning.driver_caches_programs) {
        return leave_to_driver(context, name, source, options);
    }
    const std::string key = cache_key(context, options, source);
    cl::Program program = load_binary(context, context.disk_cache.load(key), options);
    if (program() != nullptr) {
        return program;
    }
    announce(context, name, options);
    program = compile(context, name, source, options);
    if (context.disk_cache.enabled()) {
        context.disk_cache.store(key, binary_of(context, program));
    }
    return program;
}

/// The greatest needs among a program's kernels.
struct Needs {
    bool smaller_groups = false; ///< A kernel has too many registers for a group of that size.
    bool spills = false;
    std::size_t local_memory_bytes = 0;
};

Needs needs_of(const ContextState& context, BuiltProgram& built) {
    constexpr cl_kernel_work_group_info kSpilledBytes = 0x4109; // cl_intel_required_subgroup_size
    Needs needs;
    if (context.tuning.understates_group_limit) {
        return needs;
    }
    const cl::Device& device = context.cl_device;
    std::vector<cl::Kernel> kernels;
    check(built.program.createKernels(&kernels), "creating kernels", context.device);
    for (const cl::Kernel& kernel : kernels) {
        const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
        const auto limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
        needs.smaller_groups |=
            required[0] != 1 && limit < static_cast<std::size_t>(built.group_size);
        needs.local_memory_bytes = std::max<std::size_t>(
            needs.local_memory_bytes, kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device));
        if (context.tuning.sub_groups.size_if_spilling != 0) {
            cl_ulong spilled = 0;
            kernel.getWorkGroupInfo(device, kSpilledBytes, &spilled);
            needs.spills |= spilled != 0;
        }
    }
    return needs;
}

/// Narrows the sub-groups and halves the groups until the device can run the program well.
BuiltProgram build_to_fit(ContextState& context, const std::string& name,
                          const std::string& defines, int group_size) {
    const DeviceTuning& tuning = context.tuning;
    const std::string source = assemble_source(embedded_files(), name);
    while (group_size > tuning.max_group_size) {
        group_size /= 2;
    }
    int width = tuning.sub_groups.size;
    for (std::size_t earlier_bytes = 0;;) {
        const int sub_group_size = group_size >= width ? width : 0;
        BuiltProgram built{
            load_or_compile(context, name, source,
                            build_options(tuning, defines, group_size, sub_group_size)),
            group_size, sub_group_size};
        const Needs needs = needs_of(context, built);
        const std::size_t bytes = needs.local_memory_bytes;
        if (bytes > tuning.local_memory_bytes) {
            if (group_size == 1 || std::exchange(earlier_bytes, bytes) == bytes) {
                throw DeviceError(name + " needs " + std::to_string(bytes) +
                                  " bytes of local memory, and " + context.device.name + " has " +
                                  std::to_string(tuning.local_memory_bytes));
            }
            group_size /= 2;
        } else if (needs.spills && sub_group_size > tuning.sub_groups.size_if_spilling) {
            width = tuning.sub_groups.size_if_spilling;
        } else if (needs.smaller_groups && group_size > 1) {
            group_size /= 2;
        } else {
            return built;
        }
    }
}

} // namespace

BuiltProgram build_program(ContextState& context, std::string_view path, const std::string& defines,
                           int group_size) {
    const std::string name(path);
    const std::string key = name + defines + ' ' + std::to_string(group_size);
    const std::lock_guard lock(context.programs_mutex);
    if (const auto found = context.programs.find(key); found != context.programs.end()) {
        return found->second;
    }
    return context.programs.emplace(key, build_to_fit(context, name, defines, group_size))
        .first->second;
}

} // namespace ocellus::detail
