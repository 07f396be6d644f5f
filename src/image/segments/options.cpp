#include <ocellus/polylines.hpp>

namespace ocellus {

OptionTable option_table(SegmentOptions& options) {
    return {
        OptionInfo("min_segment", &options.min_segment, "Drop shorter segments")
            .in("pixels")
            .range(0),
        OptionInfo("max_gap", &options.max_gap, "Widest gap within a segment")
            .in("pixels")
            .range(0, 256),
        OptionInfo("max_gap_share", &options.max_gap_share,
                   "Most that a segment's gaps add up to, as a share of its pieces")
            .range(0),
    };
}

} // namespace ocellus
