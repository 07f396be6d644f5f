#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <set>

#include "cli/engine/common_options.hpp"
#include <ocellus/queue.hpp>

namespace ocellus::cli {

/// The queues that the worker threads borrow between decoding and encoding. One is enough, except
/// on a discrete GPU, where a single thread's transfers would keep all the others waiting.
class SharedDevice {
public:
    /// With `in_order` there is one queue, and it is lent by turns.
    SharedDevice(const CommonOptions& common, bool in_order)
        : common_(&common), in_order_(in_order) {}

    /// Opens the device on first use. Throws NoDevice. Only for when no worker runs.
    const Context& context();

    /// Runs `work` with a queue to itself, and with a `turn` (0, 1, ...) in order only after all
    /// earlier turns have passed. If it runs out of memory beside others, it runs again alone.
    void lend(std::optional<std::size_t> turn, const std::function<void(Queue&)>& work);

    /// Each turn must be passed once, whether it was used or not.
    void pass(std::size_t turn);

    // These are summed over all threads and queues.
    double busy_seconds() const { return busy_seconds_; }
    double waiting_seconds() const { return waiting_seconds_; }
    std::vector<StageTime> take_profile();

private:
    class Loan;

    const CommonOptions* common_;
    bool in_order_;
    std::optional<Context> context_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<Queue> idle_; ///< The last used first.
    std::size_t lent_ = 0;
    std::size_t most_lent_ = 1;
    double busy_seconds_ = 0;
    double waiting_seconds_ = 0;
    std::size_t turn_ = 0;
    std::set<std::size_t> passed_early_;
};

} // namespace ocellus::cli
