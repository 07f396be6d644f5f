#include <ocellus/planes.hpp>

namespace ocellus {

OptionTable option_table(PlaneOptions& options) {
    return {
        OptionInfo("depth_noise", &options.depth_noise, "Deviation of depth at 1 m; else measured")
            .in("metres")
            .range(1e-4, 1)
            .or_zero(),
        OptionInfo("merge_tolerance", &options.merge_tolerance,
                   "Deviations within which regions merge")
            .range(0.1, 100),
        OptionInfo("snap_tolerance", &options.snap_tolerance,
                   "Deviations within which depth is snapped")
            .range(0.1, 100),
        OptionInfo("max_bend", &options.max_bend, "By how much a plane may bend")
            .in("degrees")
            .range(0.1, 90),
        OptionInfo("min_share", &options.min_share, "Least share of the picture for a plane")
            .range(5e-4, 1),
        OptionInfo("smooth", &options.smooth, "Filter the depth that lies on no plane"),
    };
}

} // namespace ocellus
