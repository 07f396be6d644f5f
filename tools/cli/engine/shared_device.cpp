#include "cli/engine/shared_device.hpp"

#include "cli/engine/console.hpp"
#include "cli/options.hpp"

#include <algorithm>

namespace ocellus::cli {
namespace {

constexpr std::size_t kQueuesOnDiscreteGpu = 4;

bool is_run_as_discrete_gpu(const Context& context) {
    const Device& device = context.device();
    const bool is_integrated = device.type == DeviceType::Gpu && device.shares_host_memory;
    return context.tuning() == Tuning::Gpu && !is_integrated;
}

Context open_device(const CommonOptions& common) {
    ContextOptions options;
    options.device = common.device;
    if (!common.quiet) {
        options.on_compile = [](const std::string& /*program*/) {
            console().message_once("compiling kernels for this device; later runs start at once");
        };
    }
    try {
        return Context(options);
    } catch (const DeviceError& error) {
        throw NoDevice(error.what());
    } catch (const InvalidArgument& error) {
        throw UsageError(error.what());
    }
}

Queue open_queue(const Context& context, const CommonOptions& common) {
    QueueOptions options;
    options.profile = common.profile;
    return Queue(context, options);
}

} // namespace

/// Waits for a queue, and holds it until it goes.
class SharedDevice::Loan {
public:
    Loan(SharedDevice& device, std::optional<std::size_t> turn) : device_(&device) {
        const Clock::time_point asked = Clock::now();
        std::unique_lock lock(device.mutex_);
        device.changed_.wait(lock, [&] {
            const bool is_next = !device.in_order_ || !turn || *turn == device.turn_;
            return is_next && device.lent_ < device.most_lent_;
        });
        if (device.idle_.empty()) {
            device.idle_.push_back(open_queue(device.context(), *device.common_));
        }
        held_.splice(held_.end(), device.idle_, device.idle_.begin());
        ++device.lent_;
        is_alone_ = device.most_lent_ == 1;
        if (is_alone_) {
            std::for_each(device.idle_.begin(), device.idle_.end(), std::mem_fn(&Queue::trim));
        }
        device.waiting_seconds_ += seconds_since(asked);
        granted_ = Clock::now();
    }

    ~Loan() {
        const std::lock_guard lock(device_->mutex_);
        device_->idle_.splice(device_->idle_.begin(), held_);
        --device_->lent_;
        device_->busy_seconds_ += seconds_since(granted_);
        device_->changed_.notify_all();
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    Queue& queue() { return held_.front(); }
    bool is_alone() const { return is_alone_; }

private:
    SharedDevice* device_;
    std::list<Queue> held_;
    bool is_alone_ = true;
    Clock::time_point granted_;
};

const Context& SharedDevice::context() {
    if (!context_) {
        context_ = open_device(*common_);
        idle_.push_back(open_queue(*context_, *common_));
        if (!in_order_ && is_run_as_discrete_gpu(*context_)) {
            most_lent_ = kQueuesOnDiscreteGpu;
        }
        if (const std::string& fault = context_->device().known_fault; !fault.empty()) {
            console().message("warning: " + fault);
        }
    }
    return *context_;
}

void SharedDevice::lend(std::optional<std::size_t> turn, const std::function<void(Queue&)>& work) {
    context();
    while (true) {
        Loan loan(*this, turn);
        try {
            work(loan.queue());
            return;
        } catch (const OutOfMemory&) {
            if (loan.is_alone()) {
                throw;
            }
            const std::lock_guard lock(mutex_);
            most_lent_ = 1;
        }
    }
}

void SharedDevice::pass(std::size_t turn) {
    const std::lock_guard lock(mutex_);
    passed_early_.insert(turn);
    while (passed_early_.erase(turn_) != 0) {
        ++turn_;
    }
    changed_.notify_all();
}

std::vector<StageTime> SharedDevice::take_profile() {
    std::vector<StageTime> totals;
    for (Queue& queue : idle_) {
        for (const StageTime& stage : queue.take_profile()) {
            const auto same = [&](const StageTime& total) { return total.name == stage.name; };
            const auto total = std::find_if(totals.begin(), totals.end(), same);
            if (total == totals.end()) {
                totals.push_back(stage);
            } else {
                total->milliseconds += stage.milliseconds;
                total->calls += stage.calls;
            }
        }
    }
    return totals;
}

} // namespace ocellus::cli
