#include "cli/engine/shared_device.hpp"

#include "cli/engine/console.hpp"
#include "cli/options.hpp"
#include "runtime/tuning.hpp"

namespace ocellus::cli {

Queue& SharedDevice::queue() {
    if (queue_) {
        return *queue_;
    }
    ContextOptions context;
    context.device = common_->device;
    if (!common_->quiet) {
        context.on_compile = [](const std::string& /*program*/) {
            console().message_once("compiling kernels for this device; later runs start at once");
        };
    }
    QueueOptions options;
    options.profile = common_->profile;
    try {
        queue_.emplace(Context(context), options);
    } catch (const DeviceError& error) {
        throw NoDevice(error.what());
    } catch (const InvalidArgument& error) {
        throw UsageError(error.what());
    }
    if (const auto fault = detail::known_fault(queue_->context().device()); !fault.empty()) {
        console().message("warning: " + fault);
    }
    return *queue_;
}

void SharedDevice::lend(std::optional<std::size_t> turn, const std::function<void(Queue&)>& work) {
    const Clock::time_point asked = Clock::now();
    if (turn) {
        std::unique_lock lock(turn_mutex_);
        turn_passed_.wait(lock, [&] { return turn_ == *turn; });
    }
    const std::lock_guard lock(queue_mutex_);
    waiting_seconds_ += seconds_since(asked);
    const Clock::time_point granted = Clock::now();
    work(queue());
    busy_seconds_ += seconds_since(granted);
}

void SharedDevice::pass(std::size_t turn) {
    const std::lock_guard lock(turn_mutex_);
    passed_early_.insert(turn);
    while (passed_early_.erase(turn_) != 0) {
        ++turn_;
    }
    turn_passed_.notify_all();
}

} // namespace ocellus::cli
