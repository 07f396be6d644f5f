#include "runtime/opencl.hpp"

#include <ocellus/error.hpp>

namespace ocellus::detail {
namespace {

std::string status_name(cl_int status) {
#define OCELLUS_STATUS(name)                                                                       \
    case name:                                                                                     \
        return #name
    switch (status) {
        OCELLUS_STATUS(CL_DEVICE_NOT_FOUND);
        OCELLUS_STATUS(CL_DEVICE_NOT_AVAILABLE);
        OCELLUS_STATUS(CL_COMPILER_NOT_AVAILABLE);
        OCELLUS_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        OCELLUS_STATUS(CL_OUT_OF_RESOURCES);
        OCELLUS_STATUS(CL_OUT_OF_HOST_MEMORY);
        OCELLUS_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE);
        OCELLUS_STATUS(CL_MEM_COPY_OVERLAP);
        OCELLUS_STATUS(CL_BUILD_PROGRAM_FAILURE);
        OCELLUS_STATUS(CL_MAP_FAILURE);
        OCELLUS_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        OCELLUS_STATUS(CL_INVALID_VALUE);
        OCELLUS_STATUS(CL_INVALID_DEVICE);
        OCELLUS_STATUS(CL_INVALID_CONTEXT);
        OCELLUS_STATUS(CL_INVALID_COMMAND_QUEUE);
        OCELLUS_STATUS(CL_INVALID_MEM_OBJECT);
        OCELLUS_STATUS(CL_INVALID_BINARY);
        OCELLUS_STATUS(CL_INVALID_BUILD_OPTIONS);
        OCELLUS_STATUS(CL_INVALID_PROGRAM_EXECUTABLE);
        OCELLUS_STATUS(CL_INVALID_KERNEL_NAME);
        OCELLUS_STATUS(CL_INVALID_ARG_INDEX);
        OCELLUS_STATUS(CL_INVALID_ARG_VALUE);
        OCELLUS_STATUS(CL_INVALID_ARG_SIZE);
        OCELLUS_STATUS(CL_INVALID_KERNEL_ARGS);
        OCELLUS_STATUS(CL_INVALID_WORK_GROUP_SIZE);
        OCELLUS_STATUS(CL_INVALID_WORK_ITEM_SIZE);
        OCELLUS_STATUS(CL_INVALID_EVENT_WAIT_LIST);
        OCELLUS_STATUS(CL_INVALID_EVENT);
        OCELLUS_STATUS(CL_INVALID_OPERATION);
        OCELLUS_STATUS(CL_INVALID_BUFFER_SIZE);
        OCELLUS_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
        return "OpenCL status " + std::to_string(status);
    }
#undef OCELLUS_STATUS
}

} // namespace

void throw_status(cl_int status, std::string_view action, const Device& device) {
    const std::string failure = std::string(action) + " failed" +
                                (device.name.empty() ? "" : " on " + device.name) + ": " +
                                status_name(status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
        throw OutOfMemory("out of device memory: " + failure, status);
    }
    throw DeviceError(failure, status);
}

} // namespace ocellus::detail
