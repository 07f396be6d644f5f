#include "image/distance/surface.hpp"

#include "geometry/angles.hpp"

#include <cmath>
#include <cstdlib>

namespace ocellus::detail {
namespace {

/// Keeps every column and row exact as a float, and every squared distance below 2^49.
constexpr int kMaxSide = 1 << 24;
/// One tile may have to look at every row, and must beat a watchdog.
constexpr int kMaxRows = 1 << 20;
/// Rounding a weight this large moves a distance by less than 1e-5 of itself.
constexpr double kLeastWeight = 1 << 15;

/// The kernels also work out the costs of pixels that pad a tile.
double padded_square(int side) {
    return std::pow(side + 2.0 * kStripWidth, 2);
}

/// Turns the two spacings into integer weights. The greater one is a power of two times its
/// spacing squared, so that simple ratios such as 2 to 3 stay exact, and with them their ties.
void set_weights(std::string_view operation, const DistanceGeometry& geometry, Space& space) {
    const double square_x = geometry.spacing_x * geometry.spacing_x;
    const double square_y = geometry.spacing_y * geometry.spacing_y;
    const double greatest_cost =
        square_x * padded_square(space.width) + square_y * padded_square(space.height);
    const double room = std::min(0x1p61 / greatest_cost, 0x1p31 / std::max(square_x, square_y));
    const double scale = std::exp2(std::floor(std::log2(room)));
    const double weight_x = std::round(square_x * scale);
    const double weight_y = std::round(square_y * scale);
    const bool exact = weight_x == square_x * scale && weight_y == square_y * scale;
    if (!exact && std::min(weight_x, weight_y) < kLeastWeight) {
        refuse(operation, "spacing_x " + to_text(geometry.spacing_x) + " and spacing_y " +
                              to_text(geometry.spacing_y) + " are too unequal for an image of " +
                              to_text(Size{space.width, space.height}));
    }
    space.weight_x = static_cast<unsigned>(weight_x);
    space.weight_y = static_cast<unsigned>(weight_y);
    space.unit = static_cast<float>(1 / std::sqrt(scale));
}

void make_flat(std::string_view operation, const DistanceGeometry& geometry, Surface& surface) {
    require(geometry.canvas == Size{} && geometry.first_row == 0, operation,
            "canvas and first_row need the sphere metric");
    Space& space = surface.space;
    space.period = geometry.metric == DistanceMetric::Wrap ? space.width : 0;
    space.weight_x = 1;
    space.weight_y = 1;
    space.unit = static_cast<float>(geometry.spacing_x);
    const bool equal_spacings = geometry.spacing_x == geometry.spacing_y;
    if (!equal_spacings) {
        set_weights(operation, geometry, space);
    }
    const bool fits_31_bits = padded_square(space.width) + padded_square(space.height) < 0x1p31;
    surface.cost = equal_spacings && fits_31_bits ? COST_NARROW : COST_WIDE;
    surface.greatest_distance =
        std::hypot(space.width * geometry.spacing_x, space.height * geometry.spacing_y);
}

/// The three tables of cl/image/distance/sphere.h, one after the other.
std::vector<float> sphere_tables(const Space& space) {
    const double row_angle = kPi / space.canvas_height;
    const double column_angle = 2 * kPi / space.period;
    const auto square = [](double value) { return static_cast<float>(value * value); };
    std::vector<float> tables;
    tables.reserve(space.latitudes_at + 2 * space.strip_pitch);
    for (int rows = 0; rows < space.turns_at; ++rows) {
        tables.push_back(square(std::sin(rows * row_angle / 2)));
    }
    for (int gap = 0; gap < (space.latitudes_at - space.turns_at) / 2; ++gap) {
        tables.push_back(square(std::sin(gap * column_angle / 2)));
        tables.push_back(square(std::sin((space.period - 2 * gap) * column_angle / 4)));
    }
    for (int y = 0; y < space.strip_pitch; ++y) {
        const double latitude = (space.first_row + y + 0.5 - space.canvas_height / 2.0) * row_angle;
        tables.push_back(static_cast<float>(std::cos(latitude)));
        tables.push_back(static_cast<float>(std::sin(latitude)));
    }
    return tables;
}

void make_sphere(Queue& queue, std::string_view operation, const DistanceGeometry& geometry,
                 Surface& surface) {
    require(geometry.spacing_x == 1 && geometry.spacing_y == 1, operation,
            "the sphere metric takes no pixel spacing");
    const Size size = surface.size();
    const Size canvas = geometry.canvas == Size{} ? size : geometry.canvas;
    require_between(operation, "the canvas's width", canvas.width, 0, kMaxSide);
    require_between(operation, "the canvas's height", canvas.height, 0, kMaxSide);
    if (size.width > canvas.width || geometry.first_row < 0 ||
        geometry.first_row > canvas.height - size.height) {
        refuse(operation, "an image of " + to_text(size) + " from row " +
                              std::to_string(geometry.first_row) + " does not fit a canvas of " +
                              to_text(canvas));
    }
    surface.cost = COST_SPHERE;
    surface.greatest_distance = kPi;
    if (size.empty()) {
        return;
    }
    Space& space = surface.space;
    space.period = canvas.width;
    space.first_row = geometry.first_row;
    space.canvas_height = canvas.height;
    // Padding rows lie beyond the canvas, and a strip's end may be more than half a turn from the
    // site that is nearest to its middle.
    space.turns_at = round_up(canvas.height + 2 * kTileRows, 2);
    space.latitudes_at = space.turns_at + 2 * (canvas.width / 2 + kStripWidth + 1);
    const bool narrow_strips = canvas.width >= 4 * kStripWidth;
    space.bulge =
        narrow_strips ? static_cast<float>(1 / std::cos(kPi * kStripWidth / canvas.width)) : 0;
    const std::string key = "sphere " + to_text(canvas) + " rows " +
                            std::to_string(space.first_row) + "+" + std::to_string(size.height);
    surface.tables = table(queue, key, [&] { return sphere_tables(space); });
}

} // namespace

int strip_pitch(int height) {
    // A pitch with many factors of two would put the same row of every strip in the same few lines
    // of a CPU's cache.
    constexpr int kAliasingRows = 256;
    const int rows = round_up(height, kTileRows);
    return rows > 0 && rows % kAliasingRows == 0 ? rows + kTileRows : rows;
}

Rect cells_of(Rect box, Size canvas, int side) {
    if (box.size().empty()) {
        return {};
    }
    const int columns = ceil_div(canvas.width, side);
    const int left = box.x / side;
    const int top = box.y / side;
    const int right = box.x + box.width;
    const int end = right <= canvas.width ? ceil_div(right, side)
                                          : columns + ceil_div(right - canvas.width, side);
    return {left, top, std::min(end - left, columns), ceil_div(box.y + box.height, side) - top};
}

Surface::Surface(Queue& queue, std::string_view operation, Size size,
                 const DistanceGeometry& geometry) {
    require_between(operation, "the width", size.width, 0, kMaxSide);
    require_between(operation, "the height", size.height, 0, kMaxRows);
    checked_area(size);
    space.width = size.width;
    space.height = size.height;
    space.strips = ceil_div(size.width, kStripWidth);
    space.strip_pitch = strip_pitch(size.height);
    if (geometry.metric == DistanceMetric::Sphere) {
        make_sphere(queue, operation, geometry, *this);
    } else {
        make_flat(operation, geometry, *this);
    }
}

} // namespace ocellus::detail
