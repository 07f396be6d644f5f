#include "runtime/launch_order.hpp"

namespace ocellus::detail {

std::shared_ptr<LaunchOrder> LaunchOrder::of_process() {
    // The contexts own it, so that no OpenCL object is left for the end of the process.
    static std::mutex mutex;
    static std::weak_ptr<LaunchOrder> shared;
    const std::lock_guard lock(mutex);
    std::shared_ptr<LaunchOrder> order = shared.lock();
    if (!order) {
        shared = order = std::make_shared<LaunchOrder>();
    }
    return order;
}

} // namespace ocellus::detail
