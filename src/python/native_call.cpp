#include "native_call.hpp"

#include <atomic>
#include <thread>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace ocellus::python {
namespace {

namespace nb = nanobind;
using Clock = std::chrono::steady_clock;

std::atomic<int> calls_in_flight{0};
/// No thread's until the exit.
std::atomic<std::thread::id> exiting_thread{std::thread::id()};
thread_local Clock::time_point last_check;

#ifndef _WIN32
// A forked child has none of the threads whose calls were in flight.
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { calls_in_flight = 0; });
#endif

/// With the GIL.
void refuse_during_exit() {
    if (const std::thread::id exiting = exiting_thread;
        exiting != std::thread::id() && exiting != std::this_thread::get_id()) {
        PyErr_SetNone(PyExc_SystemExit);
        throw nb::python_error();
    }
}

} // namespace

NativeCall::NativeCall() {
    refuse_during_exit();
    ++calls_in_flight;
    last_check = Clock::now();
    thread_ = PyEval_SaveThread();
}

NativeCall::~NativeCall() {
    PyEval_RestoreThread(thread_);
    --calls_in_flight;
}

void NativeCall::check_interruption() {
    // Beside a busy Python thread, taking the GIL costs milliseconds.
    if (Clock::now() - last_check < kCheckInterval) {
        return;
    }
    const nb::gil_scoped_acquire gil;
    refuse_during_exit();
    if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
    last_check = Clock::now();
}

void NativeCall::end_others() {
    exiting_thread = std::this_thread::get_id();
    const nb::gil_scoped_release unlocked;
    while (calls_in_flight > 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

} // namespace ocellus::python
