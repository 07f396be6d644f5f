#pragma once

// Counts launches, for the tests that long work is cut into several.

#include "support/device.hpp"

#include <string_view>

namespace ocellus::test {

/// A new queue that keeps a profile, on the context of `queue(tuning)`.
inline Queue counting_queue(Tuning tuning = Tuning::Automatic) {
    QueueOptions options;
    options.profile = true;
    return Queue(queue(tuning).context(), options);
}

inline std::size_t launches(const std::vector<StageTime>& profile, std::string_view stage) {
    for (const StageTime& time : profile) {
        if (time.name == stage) {
            return time.calls;
        }
    }
    return 0;
}

/// How often a counting_queue has launched `stage` since it was last asked about any stage.
inline std::size_t launches(Queue& queue, std::string_view stage) {
    return launches(queue.take_profile(), stage);
}

} // namespace ocellus::test
