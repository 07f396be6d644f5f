#pragma once

// OpenCL's handle types, declared as <CL/cl.h> declares them. Programs therefore need no OpenCL
// header, and those that include one choose its target version themselves.

using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_event = struct _cl_event*;
