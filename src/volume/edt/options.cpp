// The caller's options: their table, their checks, and the costs that follow.

#include "runtime/option_table.hpp"
#include "volume/edt/transform.hpp"

#include <cfloat>
#include <cmath>

namespace ocellus {

OptionTable option_table(VolumeDistanceOptions& options) {
    return {
        OptionInfo("invert", &options.invert, "The sites are the pixels that are not zero"),
        OptionInfo("signed", &options.signed_distance,
                   "On a site, give the negative distance to the nearest other pixel"),
        OptionInfo("nearest", &options.nearest, "Also give each pixel's nearest site"),
        detail::spacing_option(options.spacing),
        OptionInfo("max_distance", &options.max_distance, "Cut longer distances to this")
            .range(0)
            .or_infinity(),
    };
}

namespace detail::edt {
namespace {

/// A power of two if the spacings are short in binary, as 2, 3 and 2.5 are: costs are then exact,
/// and so are their ties. Otherwise the least spacing, which makes its own axes exact.
double unit_of(const Spacing& spacing) {
    constexpr double kFinestFraction = 16;
    const auto [least, most] = std::minmax({spacing.x, spacing.y, spacing.z});
    const double power = std::exp2(std::ilogb(least));
    const auto is_short = [&](double step) {
        return std::fmod(step / power * kFinestFraction, 1) == 0;
    };
    const bool all_short = is_short(spacing.x) && is_short(spacing.y) && is_short(spacing.z);
    return all_short && least != most ? power : least;
}

float to_float(double value) {
    return value > FLT_MAX ? HUGE_VALF : static_cast<float>(value);
}

} // namespace

void check_request(const char* operation, Size3 size, const VolumeDistanceOptions& options,
                   bool has_labels) {
    check_options(operation, options);
    check_volume(operation, size, options.spacing);
    require(!(has_labels && options.invert), operation, "labels cannot be inverted");
}

Metric::Metric(const VolumeDistanceOptions& options) {
    // A site at exactly the greatest distance is named, however its cost has rounded.
    constexpr double kRounding = 1 + 0x1p-21;
    constexpr double kClearlyMore = 1 + 0x1p-10;
    const double unit = unit_of(options.spacing);
    const auto cost_of = [&](double length) { return length / unit * (length / unit); };
    weight_x = to_float(cost_of(options.spacing.x));
    weight_y = to_float(cost_of(options.spacing.y));
    weight_z = to_float(cost_of(options.spacing.z));
    const double max_cost = cost_of(options.max_distance);
    ceiling = std::max(to_float(max_cost * kClearlyMore), 1.0F);
    scale = {to_float(unit), to_float(options.max_distance),
             std::min(to_float(max_cost * kRounding), std::nextafter(ceiling, 0.0F)),
             options.signed_distance ? 1 : 0};
}

} // namespace detail::edt
} // namespace ocellus
