#include "geometry/page_shape.hpp"

#include "geometry/eigen.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::detail {

namespace {

constexpr int kRulings = 24;

Intrinsics usual_camera(Size size) {
    const double focal_length = kUsualFocalLength * std::max(size.width, size.height);
    return {focal_length, focal_length, 0.5 * (size.width - 1), 0.5 * (size.height - 1)};
}

Vector3 ray_of(const Intrinsics& camera, Float2 pixel) {
    const auto [x, y] = pixel_ray(camera, pixel.x, pixel.y);
    return {x, y, 1};
}

Float2 pixel_of(const Intrinsics& camera, const Vector3& ray) {
    const auto [u, v] = project(camera, ray.x() / ray.z(), ray.y() / ray.z(), 1);
    return {static_cast<float>(u), static_cast<float>(v)};
}

/// The vertices between each corner and the next. None unless the outline has all the corners.
std::optional<PageShape::Sides> inner_vertices(const Quad& quad) {
    PageShape::Sides sides;
    std::size_t passed = 0;
    for (const Float2 vertex : quad.outline) {
        if (passed < 4 && vertex.x == quad.corners[passed].x &&
            vertex.y == quad.corners[passed].y) {
            ++passed;
        } else if (passed > 0) {
            sides[passed - 1].push_back(vertex);
        }
    }
    return passed == 4 ? std::optional(sides) : std::nullopt;
}

/// The y of a polyline whose points are in order of x.
double interpolate(const std::vector<Vector2>& points, double x) {
    const auto next = std::find_if(points.begin() + 1, points.end() - 1,
                                   [&](const Vector2& point) { return point.x() >= x; });
    const Vector2 run = *next - next[-1];
    return next[-1].y() + run.y() * (x - next[-1].x()) / std::max(run.x(), 1e-9);
}

} // namespace

PageShape::PageShape(const Quad& quad, Size size, const std::optional<Intrinsics>& camera)
    : camera_(camera.value_or(usual_camera(size))), corners_(quad.corners) {
    if (const std::optional<Sides> inner = inner_vertices(quad)) {
        close_open_side(quad.is_open);
        if (quad.outline.size() > 4) {
            measure_bends(*inner, quad.is_open);
        }
    }
}

// The two sides that are cut give one direction in space. The page's other direction is at a right
// angle to that, and in the plane through the camera and the side that is whole.
void PageShape::close_open_side(const std::array<bool, 4>& is_open) {
    if (std::count(is_open.begin(), is_open.end(), true) != 1) {
        return;
    }
    const std::size_t open = std::find(is_open.begin(), is_open.end(), true) - is_open.begin();
    const auto ray = [&](std::size_t i) { return ray_of(camera_, corners_[(open + i) % 4]); };
    const std::array<Vector3, 2> cut = {ray(3).cross(ray(0)), ray(1).cross(ray(2))};
    const Vector3 direction = cut[0].cross(cut[1]).cross(ray(2).cross(ray(3)));
    const auto area = [](const Corners& it) {
        return (it[2].x - it[0].x) * (it[3].y - it[1].y) -
               (it[2].y - it[0].y) * (it[3].x - it[1].x);
    };
    Corners best = corners_;
    for (std::size_t moved = 0; moved < 2; ++moved) {
        Corners trial = corners_;
        trial[(open + moved) % 4] =
            pixel_of(camera_, ray(1 - moved).cross(direction).cross(cut[moved]));
        if (area(trial) > area(best) && area(trial) < 2 * area(corners_) &&
            is_convex_and_clockwise(corner_rays(trial, camera_))) {
            best = trial;
        }
    }
    corners_ = best;
}

// A page that is bent one way keeps straight lines the other way, all of one length. How long each
// appears therefore tells how far from the camera it is, and that gives the paper's true profile.
void PageShape::measure_bends(const Sides& inner, const std::array<bool, 4>& is_open) {
    const Matrix3 to_rays(homography_from_square(corner_rays(corners_, camera_)).data());
    const Matrix3 to_square = to_rays.inverse();
    for (int axis = 0; axis < 2; ++axis) {
        // The sides at 0 and at 1 of the other axis, each as places and offsets.
        std::array<std::vector<Vector2>, 2> sides;
        for (int far = 0; far < 2; ++far) {
            sides[far] = {{0, far}, {1, far}};
            for (const Float2 vertex : inner[axis == 0 ? 2 * far : 3 - 2 * far]) {
                const Vector2 point = (to_square * ray_of(camera_, vertex)).hnormalized();
                if (point[axis] > 0 && point[axis] < 1 && std::abs(point[1 - axis] - far) < 0.4) {
                    sides[far].emplace_back(point[axis], point[1 - axis]);
                }
            }
            std::sort(sides[far].begin(), sides[far].end(),
                      [](const Vector2& a, const Vector2& b) { return a.x() < b.x(); });
        }
        if (sides[0].size() + sides[1].size() == 4) {
            continue;
        }
        // An open side does not show how long the lines are.
        const bool is_cut = is_open[axis] || is_open[axis + 2];
        const Vector3 straight = to_rays.col(1 - axis).normalized();
        Vector3 before = to_rays.col(2);
        double distance = 0;
        for (int index = 0; index <= kRulings; ++index) {
            const double place = 1.0 * index / kRulings;
            const double from = interpolate(sides[0], place);
            const double to = interpolate(sides[1], place);
            const Vector3 point =
                (to_rays.col(2) + place * to_rays.col(axis) + from * to_rays.col(1 - axis)) /
                (is_cut ? 1 : to - from);
            distance += (point - before).cross(straight).norm();
            before = point;
            bends_[axis].push_back({place, from, to, distance});
        }
        lengths_[axis] = distance / to_rays.col(axis).cross(straight).norm();
    }
}

PageShape::Ruling PageShape::ruling_at(std::size_t axis, double share) const {
    const Bend& bend = bends_[axis];
    if (bend.empty()) {
        return {share};
    }
    const double distance = share * bend.back().distance;
    const auto next = std::find_if(bend.begin() + 1, bend.end() - 1,
                                   [&](const Ruling& it) { return it.distance >= distance; });
    const Ruling& last = next[-1];
    const double part = (distance - last.distance) / (next->distance - last.distance);
    return {last.place + part * (next->place - last.place),
            last.from + part * (next->from - last.from), last.to + part * (next->to - last.to)};
}

std::vector<Float2> PageShape::mesh(int cells) const {
    const Matrix3 to_rays(homography_from_square(corner_rays(corners_, camera_)).data());
    std::vector<Ruling> columns;
    for (int column = 0; column <= cells; ++column) {
        columns.push_back(ruling_at(0, 1.0 * column / cells));
    }
    std::vector<Float2> pixels;
    for (int index = 0; index <= cells; ++index) {
        const Ruling row = ruling_at(1, 1.0 * index / cells);
        for (const Ruling& column : columns) {
            const Vector3 point(row.from + column.place * (row.to - row.from),
                                column.from + row.place * (column.to - column.from), 1);
            pixels.push_back(pixel_of(camera_, to_rays * point));
        }
    }
    return pixels;
}

} // namespace ocellus::detail
