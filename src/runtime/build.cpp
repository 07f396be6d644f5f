// From an embedded source to a program that the device can run.

#include "runtime/context_state.hpp"
#include "runtime/pocl_cache.hpp"
#include "runtime/sources.hpp"

#include <algorithm>

namespace ocellus::detail {
namespace {

std::string build_options(const DeviceTuning& tuning, const std::string& defines, int group_size) {
    std::string options = "-cl-std=CL1.2 -cl-kernel-arg-info";
    options += " -DGROUP_SIZE=" + std::to_string(group_size);
    options += " -DSUB_GROUP_SIZE=" + std::to_string(tuning.sub_group_size_in(group_size));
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

/// A kernel that needs many registers may run only in smaller groups than the device allows.
bool runs_in_groups_of(const ContextState& context, cl::Program& program, int group_size) {
    if (context.tuning.understates_group_limit) {
        return true;
    }
    std::vector<cl::Kernel> kernels;
    check(program.createKernels(&kernels), "creating kernels", context.device);
    return std::all_of(kernels.begin(), kernels.end(), [&](const cl::Kernel& kernel) {
        const auto required =
            kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(context.cl_device);
        const auto limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context.cl_device);
        return required[0] == 1 || limit >= static_cast<std::size_t>(group_size);
    });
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
    const std::string source = assemble_source(embedded_files(), path);
    while (group_size > context.tuning.max_group_size) {
        group_size /= 2;
    }
    for (;; group_size /= 2) {
        cl::Program program = load_or_compile(context, name, source,
                                              build_options(context.tuning, defines, group_size));
        if (group_size == 1 || runs_in_groups_of(context, program, group_size)) {
            return context.programs[key] = BuiltProgram{program, group_size};
        }
    }
}

} // namespace ocellus::detail
