#include "volume/volume.hpp"

#include <climits>

namespace ocellus::detail {

std::string to_text(Size3 size) {
    return to_text(size.slice()) + "x" + std::to_string(size.depth);
}

Size rows_of_volume(Size3 size, int slice_rows) {
    if (std::min({size.width, size.height, size.depth}) < 0 || slice_rows < size.height) {
        throw InvalidArgument("a volume cannot be " + to_text(size) + " with slices " +
                              std::to_string(slice_rows) + " rows apart");
    }
    if (size.empty()) {
        return {size.width, 0};
    }
    const std::int64_t rows = std::int64_t{size.depth - 1} * slice_rows + size.height;
    if (rows > INT_MAX / size.width) {
        throw InvalidArgument("a volume of " + to_text(size) +
                              " is too large: one on the device has fewer than 2^31 voxels");
    }
    return {size.width, static_cast<int>(rows)};
}

OptionInfo spacing_option(Spacing& spacing) {
    // Distances then stay well within the range of a float.
    constexpr double kLimit = 1e15;
    return OptionInfo(
               "spacing",
               {{"spacing.x", &spacing.x}, {"spacing.y", &spacing.y}, {"spacing.z", &spacing.z}},
               "The distance between neighbouring voxels, along each axis")
        .range(1 / kLimit, kLimit);
}

void check_volume(std::string_view operation, Size3 size, const Spacing& spacing) {
    // One work-item may have to walk a whole line, and must beat a watchdog.
    constexpr int kMaxSide = 1 << 20;
    constexpr double kMaxSpacingRatio = 1e6;
    require_between(operation, "the width", size.width, 0, kMaxSide);
    require_between(operation, "the height", size.height, 0, kMaxSide);
    require_between(operation, "the depth", size.depth, 0, kMaxSide);
    const auto [least, most] = std::minmax({spacing.x, spacing.y, spacing.z});
    require(most <= least * kMaxSpacingRatio, operation,
            "the greatest spacing is more than a million times the least");
}

} // namespace ocellus::detail
