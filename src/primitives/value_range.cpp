// The rule for the range of values, applied on the host.

#include "primitives/range.h"
#include "runtime/operation.hpp"

#include <ocellus/range.hpp>

#include <limits>

namespace ocellus {
namespace {

/// Adds every `step`th of a row's `count` values.
void add(ValueSummary& summary, const float* values, std::size_t count, std::size_t step) {
    ValueSummary sum = summary; // a copy, which the values cannot alias
    for (std::size_t i = 0; i < count; i += step) {
        if (const float value = values[i]; is_measured(value)) {
            sum = {std::min(sum.least, value), std::max(sum.greatest, value),
                   sum.used_bits | whole_part(value), sum.traits | traits_of(value)};
        }
    }
    summary = sum;
}

/// The rule asks only whether whole numbers pass 1, which their bits tell as well as their
/// extremes.
void add(ValueSummary& summary, const std::uint16_t* values, std::size_t count, std::size_t step) {
    for (std::size_t i = 0; i < count; i += step) {
        summary.used_bits |= values[i];
        summary.traits |= traits_of_whole(values[i]);
    }
    summary.least = 0;
    summary.greatest = static_cast<float>(summary.used_bits);
}

template <class Channel>
ValueSummary summarize(const std::byte* pixels, Size size, std::size_t channels,
                       std::size_t stride) {
    constexpr float kFar = std::numeric_limits<float>::max();
    const std::size_t count = channels * static_cast<std::size_t>(size.width);
    // Beside alpha, the colours are taken one at a time.
    const std::size_t passes = channels == 4 ? 3 : 1;
    ValueSummary summary{kFar, -kFar, 0, 0};
    for (int y = 0; y < size.height; ++y, pixels += stride) {
        for (std::size_t first = 0; first < passes; ++first) {
            add(summary, reinterpret_cast<const Channel*>(pixels) + first, count - first,
                channels == 4 ? 4 : 1);
        }
    }
    return summary;
}

} // namespace

ValueRange value_range(PixelFormat format, const void* pixels, Size size, std::size_t stride) {
    if (format.type == ChannelType::Uint8) {
        return {0, std::numeric_limits<std::uint8_t>::max()};
    }
    if (detail::checked_area(size) == 0) {
        return {};
    }
    const std::size_t row_bytes = format.pixel_bytes() * static_cast<std::size_t>(size.width);
    detail::require(pixels != nullptr, "value_range", "the host pointer is null");
    detail::require(stride == 0 || stride >= row_bytes, "value_range",
                    "the stride is less than a row; it counts bytes");
    const auto summarize_pixels =
        format.type == ChannelType::Uint16 ? summarize<std::uint16_t> : summarize<float>;
    const Levels levels = levels_of(summarize_pixels(static_cast<const std::byte*>(pixels), size,
                                                     static_cast<std::size_t>(format.channels()),
                                                     stride != 0 ? stride : row_bytes));
    return {levels.black, levels.white};
}

} // namespace ocellus
