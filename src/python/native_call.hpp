#pragma once

#include <nanobind/nanobind.h>

#include <chrono>

namespace ocellus::python {

/// While one lives, its thread works without the GIL.
///
/// An exiting interpreter kills a daemon thread that asks for the GIL, and within C++ that aborts
/// the process. So before the exit begins, all calls of other threads are ended by SystemExit.
class NativeCall {
public:
    static constexpr std::chrono::milliseconds kCheckInterval{100};

    NativeCall();
    ~NativeCall();
    NativeCall(const NativeCall&) = delete;
    NativeCall& operator=(const NativeCall&) = delete;

    /// Within a call: throws Python's exception after Ctrl-C, or if the interpreter is exiting.
    static void check_interruption();

    /// For atexit: waits for the other threads' calls to end, and refuses their later ones.
    static void end_others();

private:
    PyThreadState* thread_;
};

} // namespace ocellus::python
