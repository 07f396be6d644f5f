// Reads the bounds that kernels gather with integer atomics.
#pragma once

#include <cstdint>
#include <cstring>

namespace ocellus::detail {

struct Interval {
    double low;
    double high;
};

/// Both are an ordered_key of cl/common/arithmetic.h. The low one is inverted, so that both start
/// at zero and only rise.
inline Interval interval_of_keys(std::uint32_t inverted_low, std::uint32_t high) {
    const auto value_of = [](std::uint32_t key) {
        constexpr std::uint32_t kSign = 0x80000000;
        const std::uint32_t bits = (key & kSign) != 0 ? key ^ kSign : ~key;
        float value = 0;
        std::memcpy(&value, &bits, sizeof(value));
        return value;
    };
    return {value_of(~inverted_low), value_of(high)};
}

} // namespace ocellus::detail
