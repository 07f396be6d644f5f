#pragma once

#include "runtime/opencl.hpp"

#include <memory>
#include <mutex>

namespace ocellus::detail {

/// Keeps the kernels of all queues in the process from running at the same time. POCL before 7
/// miscounts the users of a kernel that runs on two queues with different sizes, and aborts. Little
/// is lost, since each of its launches takes all the cores.
class LaunchOrder {
public:
    static std::shared_ptr<LaunchOrder> of_process();

    /// Calls `enqueue(awaited, done)`, which must launch on `queue` of `context` after the events
    /// `awaited`, and store its own event in `done`. Returns its status.
    template <class Enqueue>
    cl_int launch(cl_context context, cl_command_queue queue, const Enqueue& enqueue) {
        const std::lock_guard lock(mutex_);
        std::vector<cl::Event> awaited;
        if (last_() != nullptr && context != context_) {
            last_.wait(); // an event cannot order a queue of another context
        } else if (last_() != nullptr && queue != queue_) {
            awaited.push_back(last_);
        }
        cl::Event done;
        const cl_int status = enqueue(&awaited, &done);
        if (status == CL_SUCCESS) {
            last_ = done;
            context_ = context;
            queue_ = queue;
        }
        return status;
    }

private:
    std::mutex mutex_;
    cl::Event last_;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
};

} // namespace ocellus::detail
