#pragma once

#include "runtime/disk_cache.hpp"
#include "runtime/launch_order.hpp"
#include "runtime/opencl.hpp"
#include "runtime/pocl_cache.hpp"
#include "runtime/tuning.hpp"

#include <map>
#include <mutex>

namespace ocellus::detail {

struct BuiltProgram {
    cl::Program program;
    int group_size = 1;
    int sub_group_size = 0;
};

struct ContextState {
    Device device;
    DeviceTuning tuning;
    cl::Device cl_device;
    cl::Context cl_context;
    DiskCache disk_cache;
    DiskCache driver_notes;                    ///< Within the cache of a driver that has its own.
    PoclCache driver_cache;                    ///< That cache itself.
    std::shared_ptr<LaunchOrder> launch_order; ///< Null on most drivers.
    std::function<void(const std::string&)> on_compile;

    /// Held through a build, so that two threads never compile the same program.
    std::mutex programs_mutex;
    std::map<std::string, BuiltProgram> programs;
};

/// The program at `path` with the -D options `defines`: from memory, from disk, or compiled.
BuiltProgram build_program(ContextState& context, std::string_view path, const std::string& defines,
                           int group_size);

} // namespace ocellus::detail
