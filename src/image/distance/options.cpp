#include "image/distance/options.hpp"

namespace ocellus {

OptionTable detail::surface_options(DistanceGeometry& geometry, DistanceMethod& method) {
    // Distances then stay well within the range of a float.
    constexpr double kSpacingLimit = 1e15;
    return {
        OptionInfo("metric", &geometry.metric, "flat|wrap|sphere",
                   "Wrap joins the left edge to the right; sphere is equirectangular, in radians"),
        OptionInfo("spacing",
                   {{"spacing_x", &geometry.spacing_x}, {"spacing_y", &geometry.spacing_y}},
                   "The distance between neighbouring pixels, along each axis")
            .range(1 / kSpacingLimit, kSpacingLimit),
        OptionInfo("method", &method, "exact|flood",
                   "How distances are found; jump flooding is slower and approximate"),
    };
}

OptionTable detail::region_options(DistanceGeometry& geometry, DistanceMethod& method) {
    const OptionTable own{
        OptionInfo("canvas", &geometry.canvas, "The whole sphere, when the input is a crop of it"),
        OptionInfo("first_row", &geometry.first_row, "The row of the sphere where the crop starts")
            .range(0),
    };
    return joined({surface_options(geometry, method), own});
}

OptionTable option_table(DistanceOptions& options) {
    const OptionTable own{
        OptionInfo("invert", &options.invert, "The sites are the pixels that are not zero"),
        OptionInfo("signed", &options.signed_distance,
                   "On a site, give the negative distance to the nearest other pixel"),
        OptionInfo("nearest", &options.nearest, "Also give each pixel's nearest site"),
        OptionInfo("squared", &options.squared, "Also give exact squared distances, in pixels"),
        OptionInfo("max_distance", &options.max_distance, "Cut longer distances to this")
            .range(0)
            .or_infinity(),
    };
    return detail::joined({own, detail::region_options(options.geometry, options.method)});
}

OptionTable option_table(VoronoiOptions& options) {
    const OptionTable own{
        OptionInfo("unlabeled", &options.unlabeled, "The label of the pixels that are no sites"),
    };
    return detail::joined({own, detail::region_options(options.geometry, options.method)});
}

} // namespace ocellus
