#pragma once

#include <ocellus/export.hpp>

#include <stdexcept>
#include <string>

namespace ocellus {

/// The base of everything that Ocellus throws.
class OCELLUS_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option or an input that the operation cannot take. The message names it.
class OCELLUS_API InvalidArgument : public Error {
public:
    using Error::Error;
};

/// A file that cannot be read, understood or written. The message names it and the cause.
class OCELLUS_API FileError : public Error {
public:
    using Error::Error;
};

/// A failed OpenCL call. The message names the operation, the device and the status.
class OCELLUS_API DeviceError : public Error {
public:
    using Error::Error;
    DeviceError(const std::string& message, int status) : Error(message), status_(status) {}

    /// OpenCL's error code, such as -5 for CL_OUT_OF_RESOURCES; 0 if the driver reported none.
    int status() const { return status_; }

private:
    int status_ = 0;
};

/// There is no OpenCL device, or none that matches the request.
class OCELLUS_API NoDevice : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// The device's memory is exhausted. The context and the queue stay usable.
class OCELLUS_API OutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

} // namespace ocellus
