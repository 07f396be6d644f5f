#pragma once

// Scan and compaction of lists shorter than 2^31. Neither waits. Each is one launch for a few
// thousand elements, and two for more.

#include <ocellus/queue.hpp>

namespace ocellus::detail {

/// sums[i] = values[0] + ... + values[i - 1]. `sums` is as long as `values`, or one longer to end
/// with the total, and may be the same memory. Returns the total, as one element.
Buffer<std::uint32_t> exclusive_scan(Queue& queue, const BufferView<std::uint32_t>& values,
                                     const BufferView<std::uint32_t>& sums);
/// The same for sums past 2^32.
Buffer<std::int64_t> exclusive_scan(Queue& queue, const BufferView<std::uint32_t>& values,
                                    const BufferView<std::int64_t>& sums);

/// Writes the index of each flag that is not 0 to the front of `indices`, in order; there must be
/// room for them all. Returns their count, as one element.
Buffer<std::uint32_t> compact(Queue& queue, const BufferView<std::uint32_t>& flags,
                              const BufferView<std::uint32_t>& indices);

} // namespace ocellus::detail
