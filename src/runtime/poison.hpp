#pragma once

#include <ocellus/queue.hpp>

namespace ocellus::detail {

/// Fills all new memory of `queue` with junk. Without it the pool can hand a test the block that
/// holds the last, correct result, and hide an element that was never written.
void poison_new_memory(Queue& queue);

} // namespace ocellus::detail
