#pragma once

// The only place that includes OpenCL's headers. Only the runtime includes this one.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD

// The bindings are inline functions that change with the macros above. In a namespace of their
// own they cannot be mixed up with those of a program that links us statically.
#define cl ocellus_cl
#include <CL/opencl.hpp>
#undef cl

#include <ocellus/device.hpp>

#include <string_view>

namespace ocellus::detail {

namespace cl = ::ocellus_cl;

/// Throws OutOfMemory or DeviceError, naming the action, the device and the status.
[[noreturn]] void throw_status(cl_int status, std::string_view action, const Device& device);

inline void check(cl_int status, std::string_view action, const Device& device) {
    if (status != CL_SUCCESS) {
        throw_status(status, action, device);
    }
}

/// The description of a device, with its place in devices() if it has one.
Device describe(cl_device_id handle);

} // namespace ocellus::detail
