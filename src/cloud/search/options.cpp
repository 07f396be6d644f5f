#include <ocellus/octree.hpp>

namespace ocellus {

OptionTable option_table(NearestOptions& options) {
    return {
        OptionInfo("k", &options.k, "Find the K nearest points").range(1, kMaxPoints),
        OptionInfo("max_distance", &options.max_distance, "Leave out neighbours that are farther")
            .range(0)
            .or_infinity(),
        OptionInfo("approximate", &options.approximate, "Descend once: fast, with no error bound"),
        OptionInfo("epsilon", &options.epsilon,
                   "Allow neighbours 1 + epsilon times as far as the true")
            .range(0, 1e6),
        OptionInfo("squared", &options.squared, "Give squared distances"),
    };
}

OptionTable option_table(RadiusOptions& options) {
    return {
        OptionInfo("radius", &options.radius, "Find all points at this distance or less")
            .range(0)
            .or_infinity(),
        OptionInfo("max_neighbors", &options.max_neighbors,
                   "Keep only this many, the nearest, of those in range")
            .range(1)
            .or_zero(),
        OptionInfo("squared", &options.squared, "Give squared distances"),
    };
}

} // namespace ocellus
