#include <ocellus/polylines.hpp>

namespace ocellus {

OptionTable option_table(DrawingOptions& options) {
    return {
        OptionInfo("keep_gaps", &options.keep_gaps, "Do not bridge one-pixel gaps"),
        OptionInfo("min_length", &options.min_length, "Drop chains of fewer pixels")
            .in("pixels")
            .range(1),
    };
}

} // namespace ocellus
