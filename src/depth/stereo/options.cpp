#include "depth/stereo/stages.hpp"
#include "runtime/option_table.hpp"

namespace ocellus {

OptionTable option_table(StereoOptions& options) {
    constexpr int kMostDisparity = 4096;
    return {
        OptionInfo("min_disparity", &options.min_disparity, "The least disparity that is searched")
            .in("pixels")
            .range(-kMostDisparity, kMostDisparity),
        OptionInfo("max_disparity", &options.max_disparity, "Disparities below this are searched")
            .in("pixels")
            .range(-kMostDisparity, kMostDisparity),
        OptionInfo("paths", &options.paths, "4 for rows and columns, 8 for the diagonals too"),
        OptionInfo("small_penalty", &options.small_penalty,
                   "For a change of one pixel of disparity; a match costs 0 to 30")
            .range(0, detail::kMaxPenalty),
        OptionInfo("large_penalty", &options.large_penalty,
                   "For a jump of disparity where the picture has no edge")
            .range(0, detail::kMaxPenalty),
        OptionInfo("uniqueness", &options.uniqueness,
                   "The share by which a match must beat its rivals")
            .range(0, 1),
        OptionInfo("left_right_tolerance", &options.left_right_tolerance,
                   "How far the right picture's choice may differ")
            .in("pixels")
            .range(0, detail::kMaxCells),
        OptionInfo("speckle_size", &options.speckle_size,
                   "The clear matches that a patch needs; 0 keeps every patch")
            .in("pixels")
            .range(0),
        OptionInfo("speckle_range", &options.speckle_range,
                   "The greatest step of disparity within a patch")
            .in("pixels")
            .range(0, detail::kMaxCells),
    };
}

void validate(const StereoOptions& options) {
    using std::to_string;
    detail::check_options("stereo", options);
    if (options.paths != 4 && options.paths != 8) {
        detail::refuse("stereo", "paths must be 4 or 8, not " + to_string(options.paths));
    }
    const int cells = options.max_disparity - options.min_disparity;
    if (cells < 1 || cells > detail::kMaxCells) {
        detail::refuse("stereo", "max_disparity must be 1 to " + to_string(detail::kMaxCells) +
                                     " more than min_disparity, not " + to_string(cells) + " more");
    }
    detail::require(options.small_penalty <= options.large_penalty, "stereo",
                    "small_penalty must not exceed large_penalty");
}

void detail::check_pair_sizes(std::string_view operation, Size left, Size right) {
    constexpr int kMaxSide = 1 << 17;
    require_same_size(operation, "the left picture", left, "the right picture", right);
    if (left.width > kMaxSide || left.height > kMaxSide) {
        refuse(operation, "the pictures are " + to_text(left) + ", and a side may have at most " +
                              std::to_string(kMaxSide) + " pixels");
    }
}

} // namespace ocellus
