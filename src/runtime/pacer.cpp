#include "runtime/pacer.hpp"

#include <chrono>
#include <utility>

namespace ocellus::detail {
namespace {

using Clock = std::chrono::steady_clock;

// A GPU's launches are bounded by its watchdog, and an event costs as much as a short one.
constexpr int kGpuLaunchesPerMilestone = 32;
constexpr std::chrono::milliseconds kLongWait(50);

} // namespace

Pacer::Pacer(std::function<void()> check, DeviceType device)
    : check_(std::move(check)),
      launches_per_milestone_(device == DeviceType::Gpu ? kGpuLaunchesPerMilestone : 1) {}

// A failure shows at the next transfer.
void Pacer::await(cl::Event& milestone) {
    if (milestone() != nullptr) {
        const Clock::time_point start = Clock::now();
        std::exchange(milestone, {}).wait();
        is_slow_ = Clock::now() - start > kLongWait;
    }
}

bool Pacer::catch_up() {
    await(latest_);
    return is_slow_;
}

void Pacer::before_launch() {
    if (check_) {
        // The latest milestone keeps the device busy meanwhile.
        await(is_slow_ ? latest_ : earlier_);
        check_();
    }
}

cl::Event* Pacer::event_for_launch() {
    if (!check_ || (++launches_since_milestone_ < launches_per_milestone_ && !is_slow_)) {
        return nullptr;
    }
    launches_since_milestone_ = 0;
    earlier_ = std::exchange(latest_, {});
    return &latest_;
}

} // namespace ocellus::detail
