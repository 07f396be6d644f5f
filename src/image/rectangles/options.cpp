#include <ocellus/rectangles.hpp>

namespace ocellus {

OptionTable option_table(RectangleOptions& options) {
    return {
        OptionInfo("max_count", &options.max_count, "Keep only this many of the best; 0 keeps all")
            .range(0),
        OptionInfo("min_side", &options.min_side,
                   "Shortest side, as a share of the picture's longer")
            .range(0.01, 1),
        OptionInfo("min_confidence", &options.min_confidence,
                   "Lower finds more, and chance alignments too")
            .range(0.25, 1),
    };
}

} // namespace ocellus
