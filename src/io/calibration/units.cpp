#include "io/calibration/units.hpp"

#include <cmath>

#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

using Entry = Fields::Entry;

constexpr double kMillimetresPerMetre = 1000;
// No sensor's step is coarser than a centimetre, so a number up to this is the metres in a step.
constexpr double kCoarsestStep = 0.01;

/// Of "mm", "0.25 mm" or "millimetres".
std::optional<double> metres_in(const std::string& length) {
    const std::size_t end = length.find_last_of("0123456789") + 1;
    const std::optional<double> unit = metres_per(letters_and_digits(length.substr(end)));
    const std::optional<double> count = end == 0 ? 1 : parse_number(length.substr(0, end));
    return unit && count ? std::optional(*unit * *count) : std::nullopt;
}

bool names_depth_unit(const Entry& entry) {
    // Only the key itself may say "meter": its section may be called "parameters".
    const std::string key = entry.leaf();
    const std::string whole = letters_and_digits(entry.name);
    const bool is_unit =
        contains_any(key, "scal unit factor divisor multiplier permet tomet depthinm") ||
        ends_with_any(key, "depthshift");
    const bool is_of_depth = contains_any(whole, "depth") || is_one_of(key, "zunit zunits zscale");
    return contains_any(key, "metersperunit metresperunit mmperunit unitspermet") ||
           (is_unit && is_of_depth &&
            !contains_any(whole, "min max trunc range noise sigma decimat thresh disparity "
                                 "sampl resiz view"));
}

[[noreturn]] void refuse(const Fields& fields, const Entry& entry) {
    fields.fail(entry.quoted() + " seems to give the depth unit, but can be taken in more than one "
                                 "way; give --scale, the stored value per metre");
}

double scale_of(const Fields& fields, const Entry& entry) {
    const std::optional<double> number = parse_number(entry.value);
    const double value = number ? *number : metres_in(entry.word()).value_or(NAN);
    if (value <= 0) {
        fields.fail(entry.name + " must be positive, not " + format_number(value));
    }
    if (!std::isnormal(value)) {
        refuse(fields, entry);
    }
    if (!number) {
        return 1 / value;
    }
    if (ends_with_any(entry.leaf(), "mm mmperunit")) {
        return kMillimetresPerMetre / value;
    }
    if (value <= kCoarsestStep) {
        return 1 / value;
    }
    // Below 1 it may be millimetres a step, as in BOP's data sets. A "unit" above it may be
    // micrometres, as in RealSense's presets, which agrees with steps a metre only at 1000.
    const bool is_step = ends_with_any(entry.leaf(), "unit units");
    if (value < 1 || (is_step && value != 1 && value != kMillimetresPerMetre)) {
        refuse(fields, entry);
    }
    return value;
}

/// A bare "scale" or "unit" may be about anything, so it counts only where nothing else is likely.
std::optional<double> bare_scale_of(const Fields& fields, const Entry& entry, bool has_baseline) {
    constexpr double kLeastScale = 100;
    if (is_one_of(entry.leaf(), "scale scalefactor scalingfactor factor unit units")) {
        const double number = parse_number(entry.value).value_or(1);
        if (number >= kLeastScale || (number > 0 && number <= kCoarsestStep)) {
            return scale_of(fields, entry);
        }
    }
    // A resolution is more often a picture's size.
    if (ends_with_any(letters_and_digits(entry.name), "depthresolution depthstep") &&
        parse_number(entry.value).value_or(1) <= kCoarsestStep) {
        return scale_of(fields, entry);
    }
    const bool is_unit = is_one_of(entry.leaf(), "unit units") && !has_baseline;
    return is_unit && metres_in(entry.word()).value_or(1) < 1
               ? std::optional(scale_of(fields, entry))
               : std::nullopt;
}

/// 1 / 0.001 as a float stores it is 999.99995.
double without_rounding_error(double scale) {
    constexpr double kFloatError = 1e-6;
    return std::abs(scale - std::round(scale)) < kFloatError * scale ? std::round(scale) : scale;
}

template <class Read> std::optional<double> agreed_scale(const Fields& fields, const Read& read) {
    std::optional<double> agreed;
    const Entry* source = nullptr;
    for (const Entry& entry : fields.entries()) {
        const std::optional<double> scale = entry.word().empty() ? std::nullopt : read(entry);
        if (!scale) {
            continue;
        }
        if (!std::isnormal(*scale)) {
            refuse(fields, entry);
        }
        if (source != nullptr && agreed != without_rounding_error(*scale)) {
            fields.fail(source->quoted() + " and " + entry.quoted() +
                        " give different depth units; give --scale, the stored value per metre");
        }
        agreed = without_rounding_error(*scale);
        source = &entry;
    }
    return agreed;
}

} // namespace

std::optional<double> read_depth_scale(const Fields& fields) {
    const auto named = agreed_scale(fields, [&](const Entry& entry) {
        return names_depth_unit(entry) ? std::optional(scale_of(fields, entry)) : std::nullopt;
    });
    const bool has_baseline = fields.has({"baseline"});
    return named ? named : agreed_scale(fields, [&](const Entry& entry) {
        return bare_scale_of(fields, entry, has_baseline);
    });
}

std::optional<double> read_baseline(const Fields& fields) {
    for (const std::string unit : {"m", "cm", "mm"}) {
        if (const auto length = fields.positive({"baseline_" + unit})) {
            return *length * metres_per(unit).value_or(1);
        }
    }
    const std::optional<double> length = fields.number({"baseline"});
    if (!length) {
        return std::nullopt;
    }
    // RealSense's table has millimetres, and counts from the right camera.
    if (fields.has({"ppx"}) && std::abs(*length) > 1) {
        return std::abs(*length) / kMillimetresPerMetre;
    }
    const auto unit = fields.word({"baseline_unit", "baseline_units", "unit", "units"});
    return fields.positive({"baseline"}).value_or(0) * metres_in(unit.value_or("m")).value_or(1);
}

} // namespace ocellus::io::detail
