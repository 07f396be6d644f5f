#pragma once

#include "runtime/opencl.hpp"

#include <ocellus/queue.hpp>

#include <deque>
#include <mutex>

namespace ocellus::detail {

/// Adds up the device's time for each stage of a profiling queue.
class Profiler {
public:
    explicit Profiler(bool enabled) : enabled_(enabled) {}

    /// Where the next command stores its event; null when profiling is off.
    cl::Event* event_for(std::string_view stage);
    /// For a command whose event the caller needs too. A transfer's threads may call it at once.
    void record(std::string_view stage, const cl::Event& event);

    /// Waits for the recorded commands, and starts afresh.
    std::vector<StageTime> take();

private:
    void add_up();

    bool enabled_;
    std::mutex recording_;
    std::deque<std::pair<std::string, cl::Event>> pending_;
    std::vector<StageTime> stages_;
};

} // namespace ocellus::detail
