#include <ocellus/rectangles.hpp>

namespace ocellus {

OptionTable option_table(RectifyOptions& options) {
    return {
        OptionInfo("size", &options.size, "Size of the crops; else each keeps its own shape")
            .range(1, 1 << 15),
    };
}

} // namespace ocellus
