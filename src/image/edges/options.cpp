#include <ocellus/polylines.hpp>

namespace ocellus {

OptionTable option_table(EdgeOptions& options) {
    return {
        OptionInfo("min_length", &options.min_length, "Drop chains of fewer pixels")
            .in("pixels")
            .range(0),
        OptionInfo("min_contrast", &options.min_contrast,
                   "Contrast that an edge must reach, from 0 to 1; 0 chooses it for each picture")
            .range(0, 1),
    };
}

} // namespace ocellus
