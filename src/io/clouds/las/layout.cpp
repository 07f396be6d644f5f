#include "io/clouds/las/layout.hpp"

namespace ocellus::io::detail::las {
namespace {

constexpr Element kByte = Element::UInt8;
constexpr Element kWord = Element::UInt16;

std::vector<PointField> core_fields(bool extended) {
    if (extended) {
        return {{"intensity", kWord},
                {"return_number", kByte, 0, 4},
                {"number_of_returns", kByte, 4, 4},
                {"synthetic", kByte, 0, 1},
                {"key_point", kByte, 1, 1},
                {"withheld", kByte, 2, 1},
                {"overlap", kByte, 3, 1},
                {"scanner_channel", kByte, 4, 2},
                {"scan_direction_flag", kByte, 6, 1},
                {"edge_of_flight_line", kByte, 7, 1},
                {"classification", kByte},
                {"user_data", kByte},
                {"scan_angle", Element::Int16},
                {"point_source_id", kWord}};
    }
    return {{"intensity", kWord},
            {"return_number", kByte, 0, 3},
            {"number_of_returns", kByte, 3, 3},
            {"scan_direction_flag", kByte, 6, 1},
            {"edge_of_flight_line", kByte, 7, 1},
            {"classification", kByte, 0, 5},
            {"synthetic", kByte, 5, 1},
            {"key_point", kByte, 6, 1},
            {"withheld", kByte, 7, 1},
            {"scan_angle_rank", Element::Int8},
            {"user_data", kByte},
            {"point_source_id", kWord}};
}

} // namespace

PointLayout point_layout(int format) {
    constexpr std::array kWithoutWaves{0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8};
    constexpr std::size_t kWavePacketBytes = 29;
    const int plain = kWithoutWaves.at(static_cast<std::size_t>(format));
    PointLayout layout{core_fields(plain >= kFirstExtendedFormat), 3 * sizeof(std::int32_t), plain};
    if (plain != 0 && plain != 2) {
        layout.fields.push_back({"gps_time", Element::Float64});
    }
    if (plain >= 2 && plain != kFirstExtendedFormat) {
        layout.fields.insert(layout.fields.end(),
                             {{"red", kWord}, {"green", kWord}, {"blue", kWord}});
    }
    if (plain == 8) {
        layout.fields.push_back({"nir", kWord});
    }
    for (PointField& field : layout.fields) {
        const bool ends_byte = field.bits == 0 || field.shift + field.bits == 8;
        field.position = layout.length;
        layout.length += ends_byte ? element_bytes(field.element) : 0;
    }
    layout.length += plain != format ? kWavePacketBytes : 0;
    return layout;
}

} // namespace ocellus::io::detail::las
