#include "runtime/program.hpp"
#include "runtime/queue_state.hpp"

#include <algorithm>

namespace ocellus {

void Queue::fill_bytes(const detail::DeviceRows& to, const void* pattern,
                       std::size_t pattern_bytes) {
    const std::size_t bytes = to.rows * to.row_bytes;
    if (bytes == 0) {
        return;
    }
    // Drivers fill a pattern at a time, so the pattern is repeated as far as the range allows.
    constexpr std::size_t kWidestPattern = 16;
    const auto* element = static_cast<const std::uint8_t*>(pattern);
    const bool one_byte = std::equal(element + 1, element + pattern_bytes, element);
    const std::size_t period = one_byte ? 1 : pattern_bytes;
    std::size_t width = kWidestPattern;
    while (bytes % width != 0 || to.offset % width != 0) {
        width /= 2;
    }
    const bool is_packed = to.rows == 1 || to.pitch == to.row_bytes;
    if (is_packed && width % period == 0 && !detail::tuning(*this).checked) {
        std::array<std::uint8_t, kWidestPattern> repeated{};
        for (std::size_t i = 0; i < width; ++i) {
            repeated[i] = element[i % period];
        }
        detail::cl::Event* event = state_->profiler.event_for("fill");
        state_->check(clEnqueueFillBuffer(handle(), to.memory, repeated.data(), width, to.offset,
                                          bytes, 0, nullptr,
                                          event != nullptr ? &(*event)() : nullptr),
                      "a fill");
        return;
    }
    const auto count = static_cast<std::uint32_t>(bytes / pattern_bytes);
    detail::Program(*this, "runtime/rows.cl")
        .launch("fill_rows", detail::items(count), to,
                static_cast<std::uint32_t>(to.row_bytes / pattern_bytes), count,
                upload(element, pattern_bytes), static_cast<std::uint32_t>(pattern_bytes));
}

} // namespace ocellus
