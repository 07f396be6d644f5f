#include <ocellus/polylines.hpp>

namespace ocellus {

// `edges` has a table of its own, and is checked only where it is used.
OptionTable option_table(PolylineOptions& options) {
    constexpr double kMaxTolerance = 1e6; // far beyond use, and its square is still a plain float
    return {
        OptionInfo("tolerance", &options.tolerance,
                   "Greatest distance from an edge to its polyline")
            .in("pixels")
            .range(0, kMaxTolerance),
    };
}

} // namespace ocellus
