#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "cli/engine/common_options.hpp"
#include <ocellus/queue.hpp>

namespace ocellus::cli {

/// One queue that the worker threads take turns at. While one has it the others decode and encode,
/// and the device holds the memory of one input only.
class SharedDevice {
public:
    explicit SharedDevice(const CommonOptions& common) : common_(&common) {}

    /// Opens the device on first use. Throws NoDevice. Only for when no worker runs.
    Queue& queue();

    /// Runs `work` alone, and with a `turn` (0, 1, ...) only after all earlier turns have passed.
    void lend(std::optional<std::size_t> turn, const std::function<void(Queue&)>& work);

    /// Each turn must be passed once, whether it was used or not.
    void pass(std::size_t turn);

    /// Seconds, summed over all threads.
    double busy_seconds() const { return busy_seconds_; }
    double waiting_seconds() const { return waiting_seconds_; }

private:
    const CommonOptions* common_;

    std::mutex queue_mutex_;
    std::optional<Queue> queue_;
    double busy_seconds_ = 0;
    double waiting_seconds_ = 0;

    std::mutex turn_mutex_;
    std::condition_variable turn_passed_;
    std::size_t turn_ = 0;
    std::set<std::size_t> passed_early_;
};

} // namespace ocellus::cli
