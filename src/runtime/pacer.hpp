#pragma once

#include "runtime/opencl.hpp"

#include <functional>

namespace ocellus::detail {

/// OpenCL cannot take back a launch, so work that may have to stop must not be enqueued far ahead.
/// Every so many launches one is a milestone, and the host waits for the milestone before it.
class Pacer {
public:
    /// Without a `check` it does nothing.
    Pacer() = default;
    Pacer(std::function<void()> check, DeviceType device);

    bool has_check() const { return static_cast<bool>(check_); }
    /// Waits for the latest milestone, and returns whether that took long.
    bool catch_up();

    /// May wait, and throws what the check throws.
    void before_launch();
    /// Where the launch must store its event, or null.
    cl::Event* event_for_launch();

private:
    void await(cl::Event& milestone);

    std::function<void()> check_;
    int launches_per_milestone_ = 1;
    int launches_since_milestone_ = 0;
    /// Launches take so long that a wait for each costs nothing.
    bool is_slow_ = false;
    cl::Event earlier_;
    cl::Event latest_;
};

} // namespace ocellus::detail
