#pragma once

#include <ocellus/queue.hpp>

#include <functional>

namespace ocellus {

/// Makes long operations on `queue` stoppable. They call `check` before each launch, and an
/// exception from it ends the operation and leaves the queue usable. So that little work is left to
/// drain, the host then waits whenever it is far ahead of the device. An empty `check` undoes this.
OCELLUS_API void set_interruption_check(Queue& queue, std::function<void()> check);

} // namespace ocellus
