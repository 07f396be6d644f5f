#include <ocellus/freespace.hpp>

namespace ocellus {

OptionTable option_table(OccupancyOptions& options) {
    constexpr double kSure = 1e-6;
    constexpr double kEven = 0.001; // nearer to a half would round to no step at all
    return {
        OptionInfo("hit", &options.hit,
                   "Probability of occupancy when one frame calls a cell occupied")
            .range(0.5 + kEven, 1 - kSure),
        OptionInfo("miss", &options.miss,
                   "Probability of occupancy when one frame calls a cell free")
            .range(kSure, 0.5 - kEven),
        OptionInfo("min_probability", &options.min_probability, "Belief stays above this")
            .range(kSure, 0.5 - kEven),
        OptionInfo("max_probability", &options.max_probability, "Belief stays below this")
            .range(0.5 + kEven, 1 - kSure),
    };
}

} // namespace ocellus
