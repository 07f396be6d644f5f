#pragma once

#include <ocellus/queue.hpp>

namespace ocellus::detail {

/// For tasks of unknown length on a CPU, where no watchdog asks for parts: how many the next launch
/// may have, after one of `previous` (0 before the first). It is `most` unless the queue has an
/// interruption check. Then launches start small, and grow until they take a noticeable time,
/// which it waits to see.
std::size_t interruptible_tasks(const Queue& queue, std::size_t previous, std::size_t most);

} // namespace ocellus::detail
