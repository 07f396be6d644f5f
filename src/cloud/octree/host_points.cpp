#include "cloud/octree/host_points.hpp"

#include "runtime/operation.hpp"

namespace ocellus::detail {

void check_point_count(std::string_view operation, std::size_t count) {
    require_between(operation, "the number of points", static_cast<double>(count), 0, kMaxPoints);
}

void check_points(std::string_view operation, const HostPoints& points) {
    check_point_count(operation, points.size);
    require(points.data != nullptr || points.size == 0, operation, "the points are null");
    require(points.stride >= 3 * (points.doubles ? sizeof(double) : sizeof(float)), operation,
            "stride is less than the size of x, y and z");
}

Coordinates median_of(std::vector<Coordinates> points) {
    Coordinates median{};
    for (std::size_t axis = 0; axis < median.size() && !points.empty(); ++axis) {
        const auto middle = points.begin() + static_cast<std::ptrdiff_t>((points.size() - 1) / 2);
        std::nth_element(points.begin(), middle, points.end(),
                         [axis](const auto& a, const auto& b) { return a[axis] < b[axis]; });
        median[axis] = (*middle)[axis];
    }
    return median;
}

// The median of a sample. Each of its evenly spread picks is the first finite point from there on.
Coordinates choose_origin(const HostPoints& points) {
    constexpr std::size_t kSampleSize = 1024;
    if (!points.doubles) {
        return {};
    }
    const std::size_t step = std::max<std::size_t>(points.size / kSampleSize, 1);
    std::vector<Coordinates> sample;
    for (std::size_t i = 0; i < points.size;) {
        const Coordinates point = point_at(points, i);
        if (is_finite(point)) {
            sample.push_back(point);
        }
        i += is_finite(point) ? step : 1;
    }
    return median_of(std::move(sample));
}

Buffer<Float3> upload_points(Queue& queue, const HostPoints& points, const Coordinates& origin) {
    if (!points.doubles && points.stride == sizeof(Float3) && origin == Coordinates{}) {
        return queue.upload(static_cast<const Float3*>(points.data), points.size);
    }
    return upload_converted(queue, points, [&](double coordinate, std::size_t axis) {
        return static_cast<float>(coordinate - origin[axis]);
    });
}

} // namespace ocellus::detail
