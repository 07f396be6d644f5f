#pragma once

#include <ocellus/queue.hpp>

#include <string_view>

namespace ocellus::test {

/// How often a queue with QueueOptions::profile has launched `stage` since it was last asked.
inline std::size_t launches(Queue& queue, std::string_view stage) {
    for (const StageTime& time : queue.take_profile()) {
        if (time.name == stage) {
            return time.calls;
        }
    }
    return 0;
}

} // namespace ocellus::test
