// How points in the caller's memory reach the device.
#pragma once

#include <ocellus/octree.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

namespace ocellus::detail {

using Coordinates = std::array<double, 3>;

void check_point_count(std::string_view operation, std::size_t count);
void check_points(std::string_view operation, const HostPoints& points);

inline bool is_finite(const Coordinates& point) {
    return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}

inline Coordinates point_at(const HostPoints& points, std::size_t index) {
    const char* first_byte = static_cast<const char*>(points.data) + index * points.stride;
    if (points.doubles) {
        Coordinates point{};
        std::memcpy(point.data(), first_byte, sizeof(point));
        return point;
    }
    std::array<float, 3> point{};
    std::memcpy(point.data(), first_byte, sizeof(point));
    return {point[0], point[1], point[2]};
}

/// On each axis, the lower median. Zero if there are no points.
Coordinates median_of(std::vector<Coordinates> points);

/// For doubles, a coordinate near the median of each axis. Floats need no origin, and get zero.
Coordinates choose_origin(const HostPoints& points);

/// Uploads `to_float(coordinate, axis)` of every coordinate.
template <class Convert>
Buffer<Float3> upload_converted(Queue& queue, const HostPoints& points, const Convert& to_float) {
    static_assert(std::numeric_limits<float>::is_iec559, "too large a double must become infinite");
    constexpr std::size_t kChunk = std::size_t{1} << 18; // bounds the host's copy
    auto uploaded = queue.buffer<Float3>(points.size);
    std::vector<Float3> chunk;
    for (std::size_t first = 0; first < points.size; first += kChunk) {
        chunk.resize(std::min(kChunk, points.size - first));
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            const auto [x, y, z] = point_at(points, first + i);
            chunk[i] = {to_float(x, 0), to_float(y, 1), to_float(z, 2)};
        }
        queue.upload(chunk.data(), uploaded.slice(first, chunk.size()));
    }
    return uploaded;
}

/// The points less `origin`.
Buffer<Float3> upload_points(Queue& queue, const HostPoints& points, const Coordinates& origin);

} // namespace ocellus::detail
