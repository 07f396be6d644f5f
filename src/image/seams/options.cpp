#include "image/distance/options.hpp"

#include "image/seams/seams.hpp"

#include <ocellus/seams.hpp>

namespace ocellus {
namespace {

OptionInfo feather_option(double& feather) {
    return OptionInfo("feather", &feather, "From a hard seam to the whole overlap").range(0, 100);
}

} // namespace

OptionTable detail::seam_surface_options(DistanceGeometry& geometry, DistanceMethod& method) {
    OptionTable table = surface_options(geometry, method);
    for (OptionInfo& row : table) {
        if (row.name == std::string_view("method")) {
            row = OptionInfo(
                "method", &method, "exact|flood|content",
                "Seams midway, by exact or flooded distances, or where the layers agree");
        }
    }
    return table;
}

OptionTable option_table(SeamOptions& options) {
    const OptionTable own{
        feather_option(options.feather),
        OptionInfo("weight_total", &options.weight_total,
                   "The number that stands for a weight of one")
            .range(1, UINT16_MAX),
    };
    return detail::joined({detail::seam_surface_options(options.geometry, options.method), own});
}

OptionTable option_table(VoronoiMaskOptions& options) {
    const OptionTable own{
        OptionInfo("clip", &options.clip, "Also give 0 wherever the first group does not cover"),
    };
    return detail::joined({own, detail::region_options(options.geometry, options.method)});
}

OptionTable option_table(FeatherOptions& options) {
    const OptionTable own{
        feather_option(options.feather),
        OptionInfo("width", &options.width, "Replaces the transition's width, which feather sets")
            .range(0)
            .or_infinity(),
        OptionInfo("power", &options.power, "Replaces the transition's power, which feather sets")
            .range(1.0 / 64, 64),
    };
    return detail::joined({own, detail::region_options(options.geometry, options.method)});
}

} // namespace ocellus
