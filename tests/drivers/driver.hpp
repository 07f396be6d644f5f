// What the reproductions of driver faults share. They use nothing of Ocellus.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <iostream>
#include <string>

/// The first device of the first platform; OCL_ICD_VENDORS chooses the platform.
struct Driver {
    cl::Context context{CL_DEVICE_TYPE_ALL};
    cl::CommandQueue queue{context};

    cl::Program build(const std::string& source, const std::string& options = "") const {
        cl::Program program(context, source);
        program.build(("-cl-std=CL1.2 " + options).c_str());
        return program;
    }
};

/// The exit status for a call that failed.
inline int report(const std::exception& error) {
    std::cerr << error.what() << " failed\n";
    return 1;
}
